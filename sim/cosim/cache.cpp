#include "sim/cosim/cache.h"

#include <pwd.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "mapper/workload/error.h"
#include "sim/os/lock.h"

namespace systole {
namespace {

namespace fs = std::filesystem;

std::string hash_of(const std::vector<std::string>& ingredients) {
  std::string all;
  for (const std::string& each : ingredients) all += fmt::format("{}:{}", each.size(), each);
  const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// Empty if it cannot be read.
std::string bytes_in(const fs::path& file) {
  if (std::error_code absent; !is_regular_file(file, absent)) return "";
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

// A product is loaded as code, so it counts only with a checksum beside it that fits.
fs::path seal_of(const fs::path& product) { return product.string() + ".sum"; }
std::string checksum(const fs::path& product) {
  return hash_of({product.filename(), bytes_in(product)});
}
bool is_intact(const fs::path& product) { return bytes_in(seal_of(product)) == checksum(product); }

// An empty folder that one process has at a time.
class Workshop {
 public:
  explicit Workshop(const fs::path& product) try
      : lock_(product, Lock::Kind::firm), folder_(product.string() + ".build") {
    fs::remove_all(folder_);
    fs::create_directory(folder_);
  } catch (const InputError& error) {
    throw InputError("{}. Set XDG_CACHE_HOME to another folder for RTL builds", error.what());
  }
  ~Workshop() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  const fs::path& folder() const { return folder_; }

 private:
  Lock lock_;
  fs::path folder_;
};

}  // namespace

fs::path user_cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value ? value : "");
  };
  if (const fs::path cache = variable("XDG_CACHE_HOME"); !cache.empty()) return cache / "systole";
  if (const fs::path home = variable("HOME"); !home.empty()) return home / ".cache/systole";
  if (const passwd* user = getpwuid(getuid())) return fs::path(user->pw_dir) / ".cache/systole";
  throw InputError("there is no home folder to keep RTL builds in. Set XDG_CACHE_HOME");
}

fs::path cached(const fs::path& cache, const std::string& extension,
                const std::vector<std::string>& ingredients, const Recipe& recipe) {
  Lock::remove_abandoned(cache, "*.build");
  fs::path product = fs::absolute(cache) / (hash_of(ingredients) + extension);
  if (is_intact(product)) return product;

  std::error_code shows_later;
  fs::create_directories(cache, shows_later);
  const Workshop workshop(product);
  if (is_intact(product)) return product;
  fs::remove_all(seal_of(product));
  fs::remove_all(product);
  fs::rename(workshop.folder() / recipe(workshop.folder()), product);
  std::ofstream(seal_of(product)) << checksum(product);  // if this fails, it is only built again
  return product;
}

}  // namespace systole
