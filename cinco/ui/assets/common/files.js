// Files to and from the reader's device.

const READ_AT_MOST = 32e6; // bytes: more than the server accepts, so it names the limit

export async function base64Of(blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** A file as an upload carries it: its bytes as they are, since the server knows the encodings that editors save in. */
export async function packed(file) {
  const stream = file.slice(0, READ_AT_MOST).stream().pipeThrough(new CompressionStream("gzip"));
  return base64Of(new Response(stream));
}

export function download(name, text, type = "application/json") {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
