// clang's driver only works out the command for the compiler proper. It takes a run of its own, so
// its answer is kept.

import { stderr, stdout } from "./streams";

type Tree = Record<string, string | Uint8Array>;
type Output = (bytes: Uint8Array | null) => void;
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

interface Command {
  args: string[];
  /** Such as that a flag is not used. */
  warnings: string;
}

const streams = { stdout: stdout.write, stderr: stderr.write };
const commands = new Map<string, Command | undefined>();

export async function invoke(clang: Clang, args: string[], files: Tree) {
  const key = JSON.stringify(args);
  if (!commands.has(key)) commands.set(key, await soleCommand(clang, args, files));
  const command = commands.get(key);
  if (!command) return clang.runClang(args, files, streams);
  stderr.write(new TextEncoder().encode(command.warnings));
  return clang.runLLVM(command.args, files, streams);
}

/** There is none if the driver fails, or has more or less to do than one compile. */
async function soleCommand(
  clang: Clang,
  args: string[],
  files: Tree,
): Promise<Command | undefined> {
  const hasFailed = await clang.runLLVM(args.toSpliced(1, 0, "-###"), files, streams).then(
    () => false,
    (error: unknown) => {
      if (error instanceof clang.Exit) return true;
      throw error;
    },
  );
  const printed = stdout.take() + stderr.take();
  const [command, ...others] = printed.match(/^ "" .*/gm) ?? [];
  if (hasFailed || !command || others.length > 0 || /^\S+: error: /m.test(printed))
    return undefined;
  const words = [...command.matchAll(/"((?:[^"\\]|\\.)*)"/g)].slice(1);
  return {
    args: words.map(([, word = ""]) => word.replace(/\\(.)/g, "$1")),
    warnings: printed.match(/^\S+: warning: .*\n/gm)?.join("") ?? "",
  };
}
