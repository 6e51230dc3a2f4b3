// A WebAssembly module beside the engine, which is loaded only for those who use it.

export type Wasm = string | URL | Uint8Array<ArrayBuffer>;

export class LazyModule {
  private isLoaded = false;
  private read: (() => Uint8Array<ArrayBuffer>) | undefined;

  /** It takes the two ways of loading that wasm-bindgen writes for the module. */
  constructor(
    private readonly address: URL,
    private readonly initialise: (given: { module_or_path: Wasm }) => Promise<unknown>,
    private readonly initialiseNow: (given: { module: Uint8Array<ArrayBuffer> }) => unknown,
  ) {}

  async load(wasm: Wasm = this.address): Promise<void> {
    await this.initialise({ module_or_path: wasm });
    this.isLoaded = true;
  }

  /** Where files can be read without waiting, its first use loads it. */
  loadAtFirstUse(read: (address: URL) => Uint8Array<ArrayBuffer>): void {
    this.read = () => read(this.address);
  }

  /** Says whether it can be used. */
  ensureLoaded(): boolean {
    if (!this.isLoaded && this.read) {
      this.initialiseNow({ module: this.read() });
      this.isLoaded = true;
    }
    return this.isLoaded;
  }
}
