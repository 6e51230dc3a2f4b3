// The one build of clang that the site may have beside it, and where.

export const clangPackage = { name: "@yowasp/clang", version: "22.0.0-git20695-13" };
/** Within the site. A new version has a new address, so a cached file is never out of date. */
export const clangFolder = `clang/${clangPackage.version}/`;
export const clangScript = "bundle.js";

/** The SHA-256 of each file that is taken from the package. */
export const clangFiles = {
  [clangScript]: "d0af4569bff0c5b50fa51916ebec3d8ec1f7e8721adadbcbb43207434e4305eb",
  "llvm-resources.tar": "3687836b08a7412da059c8ca041610a62fd74ec7b7e04f789f95a7f7ac2a4915",
  "llvm.core.wasm": "543493113384141ee3a5a0007ed1064b9bce7e2db9636d0286c601d7d2c6af60",
  "llvm.core2.wasm": "960c326eb9b5db7aedbc169540421587a2d3f3ff987e93d6ad5b4da43430ffd4",
  "llvm.core3.wasm": "63680c043192abac4700bbda6a78e4c19b139fa086b1e872d1c6915d37a428a8",
  "llvm.core4.wasm": "f544dc9cc46f88a0f22d1b839a4fb0853dce2d6e231d880bd19754c59a5a234d",
};

/** Of all files as they are served. A test holds it to them. */
export const clangMegabytes = 27;

/** Few hosts compress so large a file, and some would unpack one that ends in `.gz`. */
export function servedName(file: string): string {
  return `${file}.gzip`;
}
