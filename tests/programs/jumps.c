// Every way in which a block of GIMPLE can end. Where the edges of `guarded` lead, only -blocks tells.

void abort(void);
void fail(const char *why) __attribute__((noreturn));
int step(int);
int total_2;

struct pair { int first, second_1; };

int scaled(const int *items, int count, int by) {
  int total = 0;
  for (int i = 0; i < count; i++) total += items[i] * by - count;
  return total;
}

int dispatch(int kind, struct pair *pair) {
  struct pair copy = *pair;
  switch (kind) {
  case 1: return step(total_2);
  case 2 ... 5: total_2++;
  case 9: step(copy.first); break;
  case 11: abort();
  }
again:
  if (step(kind) > 1) goto again;
  return copy.second_1;
}

int threaded(int at) {
  static void *const table[] = {&&first, &&second};
  goto *table[at];
first:
  step(1);
second:
  __asm__ goto("# %l0\n}\n" : : : : out);
  return at;
out:
  return 2;
}

int guarded(int at) {
  if (at < 0) fail("a \"}\"; goto <bb 3>; [a.c:1:2] ");
  if (at > 9) step(at);
  return step(0);
}
