export const mean = (values: readonly number[]): number => values.reduce((all, x) => all + x, 0) / values.length;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** The sample standard deviation over the mean. */
export function relativeDeviation(values: readonly number[]): number {
  const centre = mean(values);
  if (values.length < 2 || centre === 0) return 0;
  const squares = values.reduce((all, x) => all + (x - centre) ** 2, 0);
  return Math.sqrt(squares / (values.length - 1)) / centre;
}
