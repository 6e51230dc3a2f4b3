// clang's standard streams. It writes each token by itself, and the package would take longer to
// pass those on than clang takes to compile. So they are read straight from clang's memory.

/** A longer string is past what some browsers can hold. */
export const mostPrintedBytes = 256 << 20;

export class TooMuchOutput extends Error {}

class Stream {
  private bytes = new Uint8Array();
  private length = 0;

  readonly write = (piece: Uint8Array | null): void => {
    if (!piece) return;
    const end = this.length + piece.length;
    if (end > mostPrintedBytes) throw new TooMuchOutput();
    if (end > this.bytes.length) {
      const grown = new Uint8Array(Math.min(2 * end, mostPrintedBytes));
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.bytes.set(piece, this.length);
    this.length = end;
  };

  /** All that was written since the last time. */
  take(): string {
    const text = new TextDecoder().decode(this.bytes.subarray(0, this.length));
    [this.bytes, this.length] = [new Uint8Array(), 0];
    return text;
  }
}

export const [stdout, stderr] = [new Stream(), new Stream()];
const byDescriptor = [undefined, stdout, stderr];

/** WASI's `fd_write`. It gives 0 for success. */
type Write = (descriptor: number, vectors: number, count: number, written: number) => number;

/** The package makes a new instance for each run, and offers no way to choose its imports. */
export function takeOverStreams(): void {
  const { instantiate } = WebAssembly;
  const withStreams = async (module: WebAssembly.Module, imports?: WebAssembly.Imports) => {
    const wasi = imports?.wasi_snapshot_preview1;
    if (wasi) wasi.fd_write = direct(wasi.fd_write as Write, () => instance.exports.memory);
    const instance = await instantiate(module, imports);
    return instance;
  };
  Object.assign(WebAssembly, { instantiate: withStreams });
}

function direct(toFile: Write, memory: () => unknown): Write {
  return (descriptor, vectors, count, written) => {
    const stream = byDescriptor[descriptor];
    if (!stream) return toFile(descriptor, vectors, count, written);
    const { buffer } = memory() as WebAssembly.Memory;
    // Addresses past 2 GiB arrive as negative numbers.
    const words = new Uint32Array(buffer, vectors >>> 0, 2 * count);
    let total = 0;
    for (let at = 0; at < words.length; at += 2) {
      const piece = new Uint8Array(buffer, words[at], words[at + 1]);
      stream.write(piece);
      total += piece.length;
    }
    new DataView(buffer).setUint32(written >>> 0, total, true);
    return 0;
  };
}
