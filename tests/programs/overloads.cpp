// Overloads, a template whose name has spaces, and exceptions.

struct Guard { Guard(); ~Guard(); };
int risky(int);

namespace shapes {
template <class T, int N> struct Row {
  T cells[N];
  __attribute__((noinline)) T operator[](int at) const { return cells[at]; }
};

int area(int side) {
  Guard guard;
  try {
    return risky(side) + risky(1);
  } catch (int code) {
    return code;
  }
}

int area(const Row<unsigned long, 3> &row) { return row[0] * row[1]; }
}
