// GLM takes seeded points through a camera and back. Sines may differ in their last bit, so few digits are shown,
// and no number that should be zero.
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/ext.hpp>
#include <glm/gtx/io.hpp>
#include <glm/gtx/string_cast.hpp>
#include <iostream>
#include <random>

int main(int, char **arguments) {
    std::mt19937 random(std::stoi(arguments[1]));
    auto real = [&] { return random() % 2000 / 100.0 - 10; };
    auto point = [&] { return glm::dvec3{real(), real(), real()}; };
    for (int round = 0; round < 8; round++) {
        glm::dvec3 eye = point(), axis = glm::normalize(point()), seen = point();
        glm::dquat turn = glm::slerp(glm::angleAxis(real(), axis), glm::dquat(1, 0, 0, 0), 0.25);
        glm::dmat4 view = glm::lookAt(eye, {0, 0, 0}, axis) * glm::mat4_cast(turn);
        glm::dmat4 lens = glm::perspective(glm::radians(60.0), 1.5, 0.1, 100.0);
        glm::dvec4 screen(0, 0, 640, 480);
        glm::dvec3 pixel = glm::project(seen, view, lens, screen);
        std::cout << glm::io::precision(4) << glm::inverse(lens * view) + 1.0 << '\n' << pixel << glm::unProject(pixel, view, lens, screen) << '\n';
        std::cout << glm::to_string(glm::eulerAngles(turn)) << ' ' << glm::perlin(glm::vec3(seen)) << ' ' << glm::packHalf2x16(glm::vec2(eye)) << '\n';
    }
}
