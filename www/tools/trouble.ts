// Which browser tests of the last run did not pass at once.

import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { JSONReport, JSONReportSuite } from "@playwright/test/reporter";
import { root } from "./shell";

const file = path.join(root, "target/playwright.json");

/** A line for each such test, with the start of its error. The report is then removed. */
export function takeTrouble(): string[] {
  if (!existsSync(file)) return [];
  const report = JSON.parse(readFileSync(file, "utf8")) as JSONReport;
  rmSync(file);
  return report.suites.flatMap(lines);
}

function lines(suite: JSONReportSuite): string[] {
  const own = suite.specs.flatMap(({ file, line, tests }) =>
    tests
      .filter(({ status }) => status === "unexpected" || status === "flaky")
      .map(({ status, results }) => {
        const error = stripVTControlCharacters(results[0]?.error?.message ?? "");
        const word = status === "flaky" ? "flaky" : "failed";
        return `  ${word} ${file}:${line} ${error.replace(/\s+/g, " ").slice(0, 200)}`;
      }),
  );
  return [...own, ...(suite.suites ?? []).flatMap(lines)];
}
