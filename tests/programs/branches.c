// Has each kind of edge that a back end makes. It includes no header, so it builds for any target.
void show(int);
void say(const char *);
_Noreturn void abort(void);
_Noreturn void give_up(int);

int calls = 3;
static const int weights[] = {2, 3, 5, 7, 11, 13, 17, 19};

double scale(double value) { return value * 3.14159 + 0.125; }

void forward(int value) {
  if (value > 4) show(value);
}

int pick(int (*choices[])(int), int which) { return choices[which & 3](which); }

int run(const unsigned char *code, int length, int value) {
  for (int at = 0; at < length; at++) {
    switch (code[at]) {
    case 0: value += 7; break;
    case 1: value -= at; break;
    case 2: show(value); break;
    case 3: say("three"); break;
    case 4: value *= weights[at & 7]; break;
    case 5: return value;
    case 6: abort();
    case 7: calls++; break;
    case 8: value ^= length; break;
    case 9: value <<= 3; break;
    case 10: value >>= 1; break;
    case 11: at++; break;
    case 12: value = -value; break;
    case 13: value |= 64; break;
    }
    switch (value) {
    case 20: show(1); value = at; break;
    case 21: say("one"); break;
    case 22: calls += 5; break;
    case 23: value = calls; break;
    case 24: length--; break;
    case 25: return at;
    }
  }
  return 0;
}

int checked(int left, int right) {
  if (left < 0) give_up(left);
  if (right > 99) __builtin_trap();
  if (__builtin_expect(right == 0, 0)) say("zero");
  if (left == right) give_up(0);
  return left - right;
}

unsigned gcd(unsigned left, unsigned right) {
  while (right) {
    unsigned rest = left % right;
    left = right;
    right = rest;
  }
  return left;
}

#ifndef __wasm__
int threaded(const unsigned char *code) {
  static void *const steps[] = {&&add, &&twice, &&stop};
  int value = 0;
  goto *steps[*code++];
add:
  value++;
  goto *steps[*code++];
twice:
  show(value *= 2);
  goto *steps[*code++];
stop:
  return value;
}
#endif
