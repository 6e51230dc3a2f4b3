// Gives most loop passes something to do: rotation, hoisting, unswitching, unrolling and deletion.
void show(int);

static int twice(int value) { return value + value; }

int grid(int *cells, int rows, int columns, int doubled) {
  int sum = 0;
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column < columns; column++)
      sum += doubled ? twice(cells[row * columns + column]) : cells[column];
    if (sum < 0) return row;
  }
  for (int step = 0; step < 3; step++) show(sum + step);
  return sum;
}
