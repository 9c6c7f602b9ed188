"""From files to stored faces, and taking them out again.

`adding` brings files in and `erasure` takes people and photos out. `completing` computes what stored faces
lack, `entering` takes what a person places by hand, and `checking` looks for damage. Between them they share
`analysis` (pixels to described faces), which runs on `workers`, and `face_writer` (described faces to rows).
"""
