import { ChevronDown, CircleHelp, FolderOpen, Moon, Sun } from "lucide-preact";
import { useMemo, useRef } from "preact/hooks";
import type { Mode } from "../../controller/choices";
import { allExamples } from "../../examples";
import logo from "../../logo.svg";
import { catalog, chooseMode, mode, onlyDrawn } from "../model/controller";
import { openAnyExample } from "../model/examples";
import { openFiles } from "../model/files";
import { returnToEditor } from "../model/llvm";
import { theme, toggleTheme } from "../model/theme";
import { Picker } from "../widgets/picker";
import { Popover } from "../widgets/popover";
import { IconButton } from "../widgets/small";
import { DraftsButton } from "./drafts";
import { ExportButton, ShareButton } from "./share";

export function Header() {
  const chooser = useRef<HTMLInputElement>(null);
  const dark = theme.value === "dark";
  return (
    <header class="masthead">
      <h1>
        <img src={logo} alt="" />
        <span>Passlens</span>
      </h1>
      <Modes />
      <Examples />
      <button class="button" aria-label="Open" onClick={() => chooser.current?.click()}>
        <FolderOpen />
        <span class="wide-only">Open</span>
      </button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void openFiles({ files: [...(currentTarget.files ?? [])] });
          // So that the same file can be opened again after it was rebuilt.
          currentTarget.value = "";
        }}
      />
      <DraftsButton />
      <p>
        {mode.value === "passes" && !onlyDrawn.value && (
          <span>The passes are our own, named after their LLVM counterparts.</span>
        )}
        {mode.value === "llvm" && <span>These are LLVM’s own passes.</span>}{" "}
        <span>Nothing leaves your browser.</span>
      </p>
      <ShareButton />
      <ExportButton />
      <IconButton
        icon={dark ? Sun : Moon}
        label={dark ? "Switch to light" : "Switch to dark"}
        onClick={toggleTheme}
      />
      <Popover label="Help" button={<CircleHelp />} buttonClass="button icon" width={400}>
        {() => <Help />}
      </Popover>
    </header>
  );
}

const modes: [Mode, string][] = [
  ["passes", "Run passes"],
  ["compare", "Compare"],
  ["log", "Pass log"],
];

function Modes() {
  const shown = mode.value === "llvm" ? "passes" : mode.value;
  return (
    <div class="tabs modes" role="group" aria-label="Mode">
      {modes.map(([each, label]) => (
        <button
          aria-pressed={shown === each}
          onClick={() => (each === "passes" ? returnToEditor() : chooseMode(each))}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

function Examples() {
  const examples = useMemo(() => allExamples(catalog.value?.passes ?? []), [catalog.value]);
  const button = (
    <>
      Examples
      <ChevronDown />
    </>
  );
  return (
    <Popover label="Examples" button={button} width={460}>
      {(close) => (
        <Picker
          label="Search examples"
          items={examples}
          texts={({ title, summary, pipeline }) => [title, `${summary} ${pipeline}`]}
          rowHeight={48}
          render={({ title, summary, pipeline }) => (
            <div class="two-lines">
              <span>
                <b class={title === pipeline ? "code" : ""}>{title}</b>
                {title !== pipeline && <code>{pipeline}</code>}
              </span>
              <small title={summary}>{summary}</small>
            </div>
          )}
          onPick={(example) => {
            void openAnyExample(example);
            close();
          }}
          footer="An example replaces your text and your passes. Undo brings them back."
        />
      )}
    </Popover>
  );
}

const shortcuts = [
  [["[", "]"], "Previous or next pass"],
  [["P", "N"], "Previous or next change"],
  [["/"], "Search the graph"],
  [["F"], "Turn folding on or off"],
  [["R"], "Run the function before and after"],
  [["K", "J"], "Select the previous or next line"],
  [["−", "+", "0"], "Zoom out, zoom in, fit"],
  [["Enter"], "Open a card of a large function’s map"],
  [["←", "↑", "→", "↓"], "Pan, while the picture has the focus"],
  [["Ctrl", "Scroll"], "Zoom at the pointer"],
  [["Shift", "Click"], "Choose a range of passes"],
  [["Alt", "↑", "↓"], "Move the focused pass"],
  [["Ctrl", "Z"], "Undo, also outside the editor"],
  [["Esc"], "Clear the selection"],
] as const;

function Help() {
  return (
    <div class="prose">
      <p>
        Passlens shows what a compiler pass did, as one diff of the control-flow graphs before and
        after. Paste IR, C or C++, and toggle our passes or LLVM’s. For your own compiler, drop its
        pass log or compare two of its outputs. The <a href="manual/index.html">manual</a> has the
        rest.
      </p>
      <h3>Getting IR</h3>
      <pre>
        clang -S -emit-llvm -fno-discard-value-names a.c{"\n"}
        rustc --emit=llvm-ir a.rs{"\n"}
        llvm-dis a.bc{"\n"}
        glslang -V a.comp -o a.spv
      </pre>
      <p>
        It also draws and compares <a href="manual/languages.html">other languages</a>: MLIR, Rust
        MIR, GIMPLE, WebAssembly, machine IR and assembly.
      </p>
      <h3>Keys</h3>
      <dl class="shortcuts">
        {shortcuts.map(([keys, meaning]) => (
          <>
            <dt>
              {keys.map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </>
        ))}
      </dl>
    </div>
  );
}
