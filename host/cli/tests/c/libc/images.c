/* Uses stb as it is: copies each image to a PNG and prints what it read, or with no argument draws two. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>

enum { WIDTH = 48, HEIGHT = 40 };

static int draw(void) {
    static unsigned char pixels[HEIGHT][WIDTH][3];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < 3; channel++) pixels[y][x][channel] = (x * x + y * (channel + 2) * 5) / 3 ^ (x & y & 8);
    return !stbi_write_png("drawn.png", WIDTH, HEIGHT, 3, pixels, 0) || !stbi_write_jpg("drawn.jpg", WIDTH, HEIGHT, 3, pixels, 80);
}

int main(int argc, char **argv) {
    if (argc == 1) return draw();
    for (int at = 1; at < argc; at++) {
        int width, height, channels;
        char name[100];
        unsigned char *pixels = stbi_load(argv[at], &width, &height, &channels, 0);
        if (!pixels) {
            printf("%s: %s\n", argv[at], stbi_failure_reason());
            continue;
        }
        printf("%s: %d by %d, %d channels\n", argv[at], width, height, channels);
        fwrite(pixels, channels, width * height, stdout);
        snprintf(name, sizeof name, "copy of %s.png", argv[at]);
        if (!stbi_write_png(name, width, height, channels, pixels, 0)) return 1;
        stbi_image_free(pixels);
    }
}
