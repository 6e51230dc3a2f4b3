// Whole pipelines to start from, and the way to try the present one in LLVM.

import { useSignal } from "@preact/signals";
import { ChevronDown } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { tickedText } from "../../controller/rows";
import { ignoreAbandoned } from "../../engine/client";
import { catalog, engines, rows, typePipeline } from "../model/controller";
import { rememberPipeline } from "../model/pipeline";
import { CopyField } from "../widgets/copy";
import { Popover } from "../widgets/popover";

export function Presets() {
  const button = (
    <>
      Presets
      <ChevronDown />
    </>
  );
  return (
    <Popover label="Presets" button={button} width={460}>
      {(close) => (
        <>
          <div class="menu">
            {catalog.value?.presets.map(({ name, title, pipeline }) => (
              <button
                onClick={() => {
                  rememberPipeline("choosing the preset");
                  typePipeline(name);
                  close();
                }}
              >
                <b>{title}</b>{" "}
                <small class="code">
                  {pipeline.split(/(?<=,)/).map((pass) => (
                    <span>{pass}</span>
                  ))}
                </small>
              </button>
            ))}
          </div>
          {catalog.value?.dialect === "LLVM IR" && <NearestCommand />}
        </>
      )}
    </Popover>
  );
}

function NearestCommand() {
  const passes = useSignal("");
  useEffect(() => {
    const ticked = tickedText(rows.value ?? []);
    engines.passes
      .call("nearestOptPasses", [ticked])
      .then((found) => (passes.value = found ?? ""), ignoreAbandoned);
  }, []);
  if (!passes.value) return null;
  return (
    <div class="prose menu-footer">
      <CopyField label="Nearest opt command" text={`opt -S -passes='${passes.value}' input.ll`} />
      <small>Our passes are only named after LLVM's, so its result will differ.</small>
    </div>
  );
}
