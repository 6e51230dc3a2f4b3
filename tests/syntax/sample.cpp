// Exceptions, virtual calls, atomics, vectors and a computed goto, with no headers.
struct Guard {
  Guard();
  ~Guard();
};
struct Shape {
  virtual double area() const = 0;
};
struct Square : Shape {
  double side = 2;
  double area() const override { return side * side; }
};
typedef float Lanes __attribute__((vector_size(16)));

int risky(int);
thread_local int depth;

template <class T> T twice(T value) { return value + value; }

double total(int count, Lanes lanes, int *shared) {
  Square square, copy = square;
  double sum = twice(lanes)[1];
  for (int i = 0; i < count; i++) {
    try {
      Guard guard;
      sum += risky(i) ? copy.area() : twice(depth);
    } catch (int code) {
      if (code == 3) break;
    } catch (...) {
      __atomic_fetch_add(shared, 1, __ATOMIC_ACQ_REL);
      throw;
    }
  }
  return sum;
}

int interpret(const char *code) {
  static void *const steps[] = {&&add, &&halt};
  int value = 0;
add:
  value += *code;
  goto *steps[*code++ & 1];
halt:
  return value;
}
