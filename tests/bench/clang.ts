// From a paste of C to its picture, beside the time that clang alone takes for it.

import { median, rounded } from "./figures";
import { quiet, untilIdle, untilPainted, withPage } from "./page";

/** Twenty lines. Each round has another constant, so that no result is used again. */
const program = (round: number) => `#include <stddef.h>

static int clamp(int value, int low, int high) {
  if (value < low) return low;
  return value > high ? high : value;
}

void blur(unsigned char *out, const unsigned char *in, size_t width) {
  for (size_t x = 1; x + 1 < width; x++) {
    int sum = in[x - 1] + 2 * in[x] + in[x + 1];
    out[x] = clamp(sum / 4 + ${round}, 0, 255);
  }
}

size_t count(const char *text, char wanted) {
  size_t found = 0;
  for (; *text; text++)
    if (*text == wanted) found++;
  return found;
}
`;

const [warmingRounds, rounds] = [4, 11];

export async function measureClang(): Promise<void> {
  for (const whose of ["Our passes", "LLVM"]) {
    await withPage(async (app) => {
      const { page } = app;
      // It gives the last job to clang's worker once more, while the page does nothing. Another
      // flag makes it run the driver too, as a call of the package does.
      const again = await page.evaluateHandle(() => {
        const post = Reflect.get(Worker.prototype, "postMessage") as (message: unknown) => void;
        const again = { time: () => Promise.resolve(NaN) };
        Worker.prototype.postMessage = function (message: { plan?: { arguments: string[] } }) {
          const time = async () => {
            const start = performance.now();
            message.plan?.arguments.push(`-DSTART=${start}`);
            post.call(this, message);
            await new Promise((resolve) => (this.onmessage = resolve));
            return performance.now() - start;
          };
          if (message.plan) again.time = time;
          post.call(this, message);
        };
        return again;
      });
      await app.button(whose).click();
      await app.paste(program(0));
      await page.getByRole("button", { name: /^Download clang/ }).click();
      await app.block("entry").waitFor({ state: "attached" });
      await quiet(page);
      const [whole, alone] = [[] as number[], [] as number[]];
      for (let round = 1; round <= warmingRounds + rounds; round++) {
        whole.push(await untilPainted(page, () => app.paste(program(round))));
        await untilIdle(page);
        alone.push(await again.evaluate(({ time }) => time()));
        await untilIdle(page);
      }
      const [paste, clang] = [
        median(whole.slice(warmingRounds)),
        median(alone.slice(warmingRounds)),
      ];
      const row = {
        "paste to paint, ms": rounded(paste),
        "clang alone, ms": rounded(clang),
        ratio: rounded(paste / clang),
      };
      console.table({ [whose]: row });
    });
  }
}
