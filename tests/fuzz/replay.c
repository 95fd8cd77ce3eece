/* Takes the place of libFuzzer: gives a target each file that is named. */
#include <stdio.h>
#include <stdlib.h>

#include "target.h"

enum { LARGEST_INPUT = 1 << 20 };

int main(int count, char **paths) {
  static uint8_t bytes[LARGEST_INPUT];
  for (int i = 1; i < count; i++) {
    FILE *file = fopen(paths[i], "rb");
    if (!file) {
      perror(paths[i]);
      return EXIT_FAILURE;
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    fprintf(stderr, "%s\n", paths[i]);
    LLVMFuzzerTestOneInput(bytes, size);
  }
  return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
