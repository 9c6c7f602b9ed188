import { h } from "../lib/dom.js";
import { ask, messageOf } from "../lib/feedback.js";

/** @param {HTMLCanvasElement} canvas @param {string} name @param {string} type @returns {Promise<File>} */
export function canvasFile(canvas, name, type) {
  return new Promise((resolve) =>
    canvas.toBlob((blob) => resolve(new File([blob ?? ""], name, { type })), type, 0.95),
  );
}

/** Show the camera until a photo is taken or the dialog is closed. It is then switched off. */
export async function takePhoto() {
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { width: { ideal: 1920 } } })
    .catch((error) => {
      throw new Error(
        `The camera could not be opened (${messageOf(error)}). Check that this page may use it.`,
      );
    });
  try {
    const video = h("video", { class: "camera", playsinline: true, "aria-label": "Camera" });
    video.srcObject = stream;
    video.muted = true;
    await video.play();
    return await ask({
      title: "Take a photo",
      body: [video, h("p", { class: "soft" }, "For a print, fill the frame with it and avoid reflections.")],
      confirm: "Take the photo",
      submit: () => {
        const canvas = h("canvas", { width: video.videoWidth, height: video.videoHeight });
        canvas.getContext("2d")?.drawImage(video, 0, 0);
        const time = new Date().toLocaleString("sv").replaceAll(":", ".");
        return canvasFile(canvas, `Camera ${time}.jpg`, "image/jpeg");
      },
    });
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}
