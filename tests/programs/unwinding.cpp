// Has landing pads: one that cleans up, and one that catches within a loop.
struct Guard {
  ~Guard();
};
int attempt(int);

int guarded(int value) {
  Guard guard;
  return attempt(value) + attempt(value + 1);
}

int retry(int times) {
  for (;;) {
    try {
      return attempt(times);
    } catch (int) {
      if (--times == 0) throw;
    }
  }
}
