// Streams that may hold more than is wanted.

/** Nothing if the stream has more than `limit` bytes. */
export async function collect(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  limit: number,
): Promise<Blob | undefined> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > limit) output.terminate();
      else output.enqueue(chunk);
    },
  });
  const blob = await new Response(stream.pipeThrough(bounded)).blob();
  return size > limit ? undefined : blob;
}
