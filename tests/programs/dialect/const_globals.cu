// A const global with a dynamic initialiser is the host's alone. One with a constant initialiser is the device's too.
// expect: clean
// seeds: 1
#include <string>

#include "../expect.h"

const std::string kName = "name";
const int kFromCall = std::atoi("7");
namespace {
const std::string kLonger = kName + "s";
const int kPlain = 5;
}  // namespace

template <class T>
struct Holder {
  static const std::string text;
};
template <class T>
const std::string Holder<T>::text = "held";

__global__ void use_plain() { EXPECT(kPlain == 5); }

int main() {
  EXPECT(kLonger == "names" && kFromCall == 7 && Holder<int>::text == "held");
  use_plain<<<1, 1>>>();
  return finish();
}
