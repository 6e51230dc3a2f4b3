// Two loops that LLVM treats very differently.

void clear(char *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] = 0;
}

int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++)
    total += values[i];
  return total;
}
