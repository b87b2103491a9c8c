#include "sim/io/tensor/npz.h"

#include <unzip.h>
#include <zip.h>

#include <memory>
#include <utility>

#include "sim/io/input_file.h"
#include "sim/io/spelling.h"
#include "sim/io/tensor/npy.h"
#include "sim/io/tensor_file.h"
#include "sim/os/output_file.h"

namespace systole {
namespace {

constexpr std::size_t kBlockBytes = 1 << 24;  // minizip counts in 32 bits
constexpr std::size_t kMaxNameBytes = 0xFFFF;

void require_intact(bool intact) {
  if (!intact) throw InputError("is damaged, or is not a NumPy .npz archive");
}

std::shared_ptr<void> open_archive(const std::filesystem::path& path) {
  unzFile archive = unzOpen64(path.c_str());
  require_intact(archive != nullptr);
  return {archive, unzClose};
}

ByteReader member_reader(const std::filesystem::path& path, unz64_file_pos position, Int size) {
  auto archive = open_archive(path);
  require_intact(unzGoToFilePos64(archive.get(), &position) == UNZ_OK &&
                 unzOpenCurrentFile(archive.get()) == UNZ_OK);
  return [archive, left = size](std::span<std::byte> bytes) mutable {
    while (!bytes.empty()) {
      const int count =
          unzReadCurrentFile(archive.get(), bytes.data(), std::min(bytes.size(), kBlockBytes));
      require_intact(count > 0);
      bytes = bytes.subspan(count);
      left -= count;
      if (left == 0) require_intact(unzCloseCurrentFile(archive.get()) == UNZ_OK);  // the CRC
    }
  };
}

Bundle list_members(const std::filesystem::path& path, Int archive_bytes) {
  const auto archive = open_archive(path);
  Bundle bundle;
  ZPOS64_T room = archive_bytes + kMaxExpansionBytes;
  std::string buffer(kMaxNameBytes, '\0');
  for (int status = unzGoToFirstFile(archive.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(archive.get())) {
    unz_file_info64 info;
    unz64_file_pos position;
    require_intact(status == UNZ_OK && unzGetFilePos64(archive.get(), &position) == UNZ_OK &&
                   unzGetCurrentFileInfo64(archive.get(), &info, buffer.data(), buffer.size(),
                                           nullptr, 0, nullptr, 0) == UNZ_OK);
    if (info.uncompressed_size > room) {
      throw InputError("expands past the limit of {} GiB beyond its own size",
                       kMaxExpansionBytes >> 30);
    }
    if (std::ssize(bundle) == kMaxArchiveMembers) {
      throw InputError("is past the limit of {} members", kMaxArchiveMembers);
    }
    room -= info.uncompressed_size;

    std::string name = buffer.substr(0, info.size_filename);
    if (name.ends_with(".npy")) name.resize(name.size() - 4);
    const auto size = static_cast<Int>(info.uncompressed_size);
    const auto open = [=] {
      return open_npy(fmt::format("{}:{}", path.string(), name), size,
                      [=] { return member_reader(path, position, size); });
    };
    if (!bundle.emplace(name, open).second) throw InputError("has two members named '{}'", name);
  }
  return bundle;
}

// Unpacking must not climb out of its folder, so a part `..` of a name gets percent escapes. So
// does a final `.npy`, since numpy.load would take it for another's member, and whatever looks like
// one of these escapes, so that names stay distinct.
std::string member_name(std::string_view name) {
  const auto separates = [&](std::size_t i) {
    return i >= name.size() || name[i] == '/' || name[i] == '\\';
  };
  std::string member;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i);
    if (rest.starts_with("..") && (i == 0 || separates(i - 1)) && separates(i + 2)) {
      member += "%2E%2E";
      ++i;
    } else if (rest == ".npy" || rest.starts_with("%2E") || rest.starts_with("%25")) {
      member += fmt::format("%{:X}", static_cast<int>(name[i]));
    } else {
      member += name[i];
    }
  }
  return member + ".npy";
}

}  // namespace

Bundle open_npz(const std::filesystem::path& path) {
  const Int bytes = input_size(path);
  return at_place(path.string(), [&] { return list_members(path, bytes); });
}

StoredTensor open_member(const std::filesystem::path& path, const std::string& name) {
  const Bundle bundle = open_npz(path);
  if (bundle.contains(name)) return bundle.at(name)();
  throw InputError("{} has no member '{}'; {}", path.string(), name,
                   suggestion(name, keys_of(bundle)));
}

struct NpzWriter::Archive {
  explicit Archive(const std::filesystem::path& path)
      : file(path), zip(zipOpen64(file.temporary_path().c_str(), APPEND_STATUS_CREATE)) {
    if (zip == nullptr) file.fail();
  }
  ~Archive() {
    if (zip != nullptr) zipClose(zip, nullptr);
  }
  void check(int status) const {
    if (status != ZIP_OK) file.fail();
  }

  OutputFile file;
  zipFile zip;
};

NpzWriter::NpzWriter(const std::filesystem::path& path)
    : archive_(std::make_unique<Archive>(path)) {}
NpzWriter::~NpzWriter() = default;

void NpzWriter::add(const std::string& name, const SavedTensor& tensor) {
  constexpr int kStored = 0;
  constexpr uLong kUtf8Name = 1 << 11;
  const std::string member = member_name(name);
  if (member.size() > kMaxNameBytes) throw InputError("a layer's name is too long for an archive");
  zip_fileinfo info{};
  info.tmz_date.tm_mday = 1;  // a fixed date, so that equal runs write equal files
  archive_->check(zipOpenNewFileInZip4_64(archive_->zip, member.c_str(), &info, nullptr, 0, nullptr,
                                          0, nullptr, kStored, 0, 0, 0, 0, 0, nullptr, 0, 0,
                                          kUtf8Name, 1));
  emit_npy(tensor, [this](std::string_view bytes) {
    for (std::size_t first = 0; first < bytes.size(); first += kBlockBytes) {
      const std::string_view block = bytes.substr(first, kBlockBytes);
      archive_->check(zipWriteInFileInZip(archive_->zip, block.data(), block.size()));
    }
  });
  archive_->check(zipCloseFileInZip(archive_->zip));
}

void NpzWriter::commit() {
  archive_->check(zipClose(std::exchange(archive_->zip, nullptr), nullptr));
  archive_->file.commit();
}

}  // namespace systole
