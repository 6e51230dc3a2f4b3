// Uses what the interpreter has of the C library, and the constructs that lower in odd ways.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct flags { unsigned low : 3; int middle : 9; unsigned high : 1; };
struct large { long values[5]; };
struct node { int value; struct node *next; };
static int started;
volatile int seven = 7;

__attribute__((constructor)) static void start(void) { started = seven; }

__attribute__((noinline)) static double total(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = 0;
  while (count--) sum += va_arg(list, int) * va_arg(list, double);
  va_end(list);
  return sum;
}

__attribute__((noinline)) long spoil(struct large copy) { return copy.values[4] += 10; }

int dispatch(const char *code) {
  static void *labels[] = {&&add, &&twice, &&end};
  int value = 0;
  goto *labels[*code++ - '0'];
add: value += 3; goto *labels[*code++ - '0'];
twice: value *= 2; goto *labels[*code++ - '0'];
end: return value;
}

int main(int count, char **names) {
  printf("%d %d %d\n", count, names[1] == 0, started);
  printf("[%5d|%-5d|%05d|%+d|% d|%.3d|%*d]\n", 42, 42, -42, 42, 42, 7, -4, 1);
  printf("[%u|%lx|%#X|%#o|%hhd|%lld|%zu|%c|%%]\n", -1, -1L, 255, 8, 200, -1LL << 40, sizeof(long), 'x');
  printf("[%f|%8.2f|%e|%g|%g|%G|%.0f|%g]\n", 1.5, -3.14159, 12345.678, 0.0001, 1e20, 1e-7, 2.5, 1 / 0.0);
  printf("[%s|%.2s|%6s]\n", "text", "text", "text");

  char text[32], *copy = malloc(4);
  snprintf(text, 6, "%d", 1234567 * seven);
  copy = realloc(copy, 32);
  strcat(strcpy(copy, text), "-tail");
  memmove(copy + 1, copy, seven);
  printf("%s %zu %d %s\n", copy, strlen(copy), strcmp(copy, text) > 0, strchr(copy, '-'));
  free(copy);

  struct flags flags;
  flags.middle = -seven;
  flags.low = seven;
  struct large large = {{1, 2, 3, 4, seven}};
  long spoiled = spoil(large);
  printf("%d %d %ld %ld\n", flags.middle, flags.low, spoiled, large.values[4]);
  printf("%g %d\n", total(2, 3, 0.5, seven, 2.0), dispatch(seven ? "01012" : "2"));

  struct node *list = 0;
  int squares[seven * 9], sum = 0;
  for (int i = 0; i < seven * 9; i++) squares[i] = i * i;
  for (int i = 0; i < seven; i++) {
    struct node *node = calloc(1, sizeof *node);
    *node = (struct node){squares[i * 8], list};
    list = node;
  }
  for (; list; list = list->next) sum += list->value;
  for (int i = 0, n = seven * 9; i < n; i++) sum += squares[i] >> 1;
  printf("%d %.3f\n", sum, (double)((long double)sum / 3 + (float)seven));
  puts("done");
  putchar('\n');
  exit(3);
}
