// clang's driver only works out the command for the compiler proper. Starting it takes almost as long
// as a small compile, so its answer is kept.

type Tree = Record<string, string | Uint8Array>;
export type Output = (bytes: Uint8Array | null) => void;
type Run = (
  args: string[] | null,
  files: Tree,
  options: { stdout?: Output; stderr?: Output; fetchProgress?: () => void },
) => Promise<Tree | undefined>;

/** What is used of the package. */
export interface Clang {
  Exit: new () => Error;
  runClang: Run;
  runLLVM: Run;
}

interface Job {
  args: string[];
  /** Such as that a flag is not used. */
  warnings: string;
}

const jobs = new Map<string, Job | undefined>();

export async function runClang(clang: Clang, args: string[], files: Tree, print: Output) {
  const key = JSON.stringify(args);
  if (!jobs.has(key)) jobs.set(key, await soleJob(clang, args, files));
  const job = jobs.get(key);
  const streams = { stdout: print, stderr: print };
  if (!job) return clang.runClang(args, files, streams);
  print(new TextEncoder().encode(job.warnings));
  return clang.runLLVM(job.args, files, streams);
}

/** There is none if the driver fails, or has more or less to do than one compile. */
async function soleJob(clang: Clang, args: string[], files: Tree): Promise<Job | undefined> {
  const decoder = new TextDecoder();
  let printed = "";
  const print: Output = (bytes) =>
    (printed += decoder.decode(bytes ?? undefined, { stream: true }));
  try {
    await clang.runLLVM(args.toSpliced(1, 0, "-###"), files, { stdout: print, stderr: print });
  } catch (error) {
    if (error instanceof clang.Exit) return undefined;
    throw error;
  }
  const [job, ...others] = printed.match(/^ "" .*/gm) ?? [];
  if (!job || others.length > 0 || /^\S+: error: /m.test(printed)) return undefined;
  const words = [...job.matchAll(/"((?:[^"\\]|\\.)*)"/g)].slice(1);
  return {
    args: words.map(([, word = ""]) => word.replace(/\\(.)/g, "$1")),
    warnings: printed.match(/^\S+: warning: .*\n/gm)?.join("") ?? "",
  };
}
