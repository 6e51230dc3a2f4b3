// Repeats a measurement, and words its result.

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export async function repeated(count: number, measure: () => Promise<number> | number) {
  const values = [];
  while (values.length < count) values.push(await measure());
  return median(values);
}

/** Three significant digits. */
export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
