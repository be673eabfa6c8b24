// nlohmann's JSON library reads a document from standard input, changes it, and writes it in several forms.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

using nlohmann::json;

struct Planet {
    std::string name;
    double mass;
    std::vector<int> moons;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Planet, name, mass, moons)

int main() {
    json read;
    std::cin >> read;
    json changed = read;
    for (auto planet : read["planets"].get<std::vector<Planet>>()) {
        planet.mass /= 3;
        changed["thirds"].push_back(planet);
    }
    changed["/deep/er/0"_json_pointer] = {{"text", "\u00e9\n\U0001F600"}, {"most", UINT64_MAX}, {"none", nullptr}};
    std::cout << std::setw(2) << changed << '\n' << json::diff(read, changed).dump(-1, ' ', true) << '\n';
    auto bytes = json::to_cbor(changed);
    std::ofstream("planets.cbor", std::ios::binary).write((const char *)bytes.data(), bytes.size());
    std::cout << (json::from_cbor(std::ifstream("planets.cbor")) == changed) << json::accept("[1, 2") << '\n';
}
