// Benchmark runs every combination below, checks each output, and marks the best. One click writes it back.
/* gpumem
sweep:
  PAD: [0, 1, 2, 4, 8]
  ROWS: [1, 2, 4, 8, 16]
*/
