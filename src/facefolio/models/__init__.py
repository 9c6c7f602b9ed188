"""The pretrained networks: pinned files, their download, and the runtimes."""

from facefolio.models.packs import ensure_models, has_embedding, models_signature, own_embedding

__all__ = ["ensure_models", "has_embedding", "models_signature", "own_embedding"]
