#include <algorithm>

namespace image {

struct Row {
  char *pixels;
  int width;
};

void clear(char *pixels, int width) {
  for (int i = 0; i < width; i++) pixels[i] = 0;
}

void brighten(Row &row) {
  for (int i = 0; i < row.width; i++) row.pixels[i] += 2;
}

void scale(float *values, int *count) {
  for (int i = 0; i < *count; i++) values[i] *= 2;
}

int clip(int value) {
  int unused = value + 7;
  return std::min(value, 255);
}

float clip(float value) { return std::min(value, 1.0f); }

}  // namespace image
