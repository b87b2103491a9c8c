// The only file that sees yaml-cpp. It takes the parser's events, not its tree, to count what
// aliases expand to and to leave a document that threads can share.

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <array>
#include <istream>
#include <map>
#include <set>

#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/io/yaml.h"
#include "sim/io/yaml_text.h"

namespace systole {

// Both feeds the parser and takes its events, since the limits apply to each side.
class Yaml::Builder : YAML::EventHandler, std::streambuf {
 public:
  Builder(std::string bytes, Source source, LongList long_list = {})
      : text_(std::move(bytes)),
        unread_(text_.view()),
        source_(std::make_shared<Source>(std::move(source))),
        long_list_(std::move(long_list)) {
    document_.source_ = source_;
  }

  Yaml build() {
    refuse(text_.control_character());
    std::istream stream(this);
    try {
      YAML::Parser parser(stream);
      while (parser.HandleNextDocument(*this)) continue;
    } catch (const YAML::Exception& error) {
      refuse(text_.runaway_quote(error.mark.pos));
      refuse({{text_.line_at(error.mark.pos),
               fmt::format("malformed YAML: {}{}", error.msg, text_.likely_cause())}});
    }
    return std::move(document_);
  }

 private:
  using Mark = YAML::Mark;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;
  using Tag = std::string;

  // A list or map whose end is still to come.
  struct Open {
    Yaml node;
    Anchor anchor = YAML::NullAnchor;
    std::optional<Yaml> key = {};  // waits for its value
    std::set<std::string> keys = {};
    std::vector<Yaml> merged = {};  // entries that `<<` brings
  };

  // What the file has used of the limits, since the last item of the long list.
  struct Used {
    Int bytes = 0, marks = 0, nodes = 0;
  };

  // The scanner reads on to a bracket's end before it reports anything that could be counted.
  int_type underflow() override {
    if (unread_.empty()) return traits_type::eof();
    if (used_.bytes > kMaxTextBytes) past_limit(fmt::format("{} MiB", kMaxTextBytes >> 20));
    const std::size_t size = unread_.copy(block_.data(), block_.size());
    used_.bytes += static_cast<Int>(size);
    used_.marks += std::ranges::count_if(unread_.substr(0, size), [](char mark) {
      return mark == ',' || mark == '[' || mark == '{';
    });
    if (used_.marks > kMaxYamlNodes / 2) {
      past_limit(fmt::format("{} commas and brackets", kMaxYamlNodes / 2));
    }
    unread_.remove_prefix(size);
    setg(block_.data(), block_.data(), block_.data() + size);
    return traits_type::to_int_type(block_[0]);
  }

  void OnDocumentStart(const Mark& mark) override {
    // At a stray comma the parser reports empty documents for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos) fail(mark, "malformed YAML");
  }
  void OnDocumentEnd() override {}
  void OnNull(const Mark& mark, Anchor anchor) override { add(node(Kind::null, mark), anchor); }
  void OnScalar(const Mark& mark, const Tag&, Anchor anchor, const std::string& text) override {
    refuse(text_.runaway_quote(mark.pos));
    if (!is_utf8(text)) fail(mark, "this is not UTF-8 text; save the file as UTF-8");
    Yaml scalar = node(Kind::scalar, mark);
    scalar.text_ = text;
    add(std::move(scalar), anchor);
  }
  void OnAlias(const Mark& mark, Anchor anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail(mark, "an alias refers to a value that contains it");
    add(copy(found->second), YAML::NullAnchor);
  }
  void OnSequenceStart(const Mark& mark, const Tag&, Anchor anchor, Style) override {
    open(node(Kind::list, mark), anchor);
  }
  void OnMapStart(const Mark& mark, const Tag&, Anchor anchor, Style) override {
    open(node(Kind::map, mark), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  [[noreturn]] void fail(const Mark& mark, std::string_view message) const {
    throw InputError("{}: {}", node(Kind::null, mark).place(), message);
  }
  void refuse(const std::optional<YamlText::Fault>& fault) const {
    if (fault) throw InputError("{}:{}: {}", source_->name, fault->line, fault->cause);
  }
  [[noreturn]] void past_limit(const std::string& limit) const {
    throw InputError("{}: {} is past the limit of {}", source_->name,
                     long_list_.take ? "an item, or a list in brackets," : "the file", limit);
  }

  Yaml node(Kind kind, const Mark& mark) const {
    Yaml made;
    made.kind_ = kind;
    made.line_ = mark.line + 1;
    made.source_ = source_;
    return made;
  }

  // Long texts count as several nodes, so that the limit bounds memory.
  void charge(const Yaml& each, Int depth, Int& account) {
    account += 1 + static_cast<Int>((each.key_.size() + each.text_.size()) / sizeof(Yaml));
    if (depth > kMaxYamlDepth) each.fail("is nested past the limit of {} levels", kMaxYamlDepth);
    if (used_.nodes + copied_nodes_ > kMaxYamlNodes) {
      throw InputError("{}: with its aliases expanded, the file is past the limit of {} values",
                       each.place(), kMaxYamlNodes);
    }
  }

  void charge_tree(const Yaml& root, Int depth) {
    charge(root, depth, copied_nodes_);
    for (const Yaml& child : root.children_) charge_tree(child, depth + 1);
  }

  Yaml copy(const Yaml& original) {
    charge_tree(original, std::ssize(open_));
    return original;
  }

  void set_key(Yaml& value, const std::string& key) {
    value.key_ = key;
    if (key.size() >= sizeof(Yaml)) charge(value, 0, used_.nodes);
    if (!value.is_list()) return;
    for (Yaml& item : value.children_) set_key(item, key);
  }

  void open(Yaml container, Anchor anchor) {
    charge(container, std::ssize(open_), used_.nodes);
    open_.push_back({std::move(container), anchor});
  }

  void close() {
    Open last = std::move(open_.back());
    open_.pop_back();
    for (Yaml& entry : last.merged) {
      if (last.keys.insert(entry.key_).second) last.node.children_.push_back(std::move(entry));
    }
    add(std::move(last.node), last.anchor);
  }

  void add(Yaml value, Anchor anchor) {
    if (value.children_.empty()) charge(value, 0, used_.nodes);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = copy(value);
    if (open_.empty()) return finish(std::move(value));
    if (in_long_list()) return hand_over(std::move(value));
    Open& parent = open_.back();
    if (parent.node.is_list()) return parent.node.children_.push_back(std::move(value));
    if (!parent.key) {
      if (!value.is_scalar()) value.fail("a key is missing, or is not plain text");
      parent.key = std::move(value);
      return;
    }
    const Yaml key = *std::exchange(parent.key, std::nullopt);
    value.line_ = key.line_;
    set_key(value, key.text_);
    if (key.text_ == "<<") return merge(value, parent);
    if (!parent.keys.insert(key.text_).second) value.fail("is given twice");
    parent.node.children_.push_back(std::move(value));
  }

  bool in_long_list() const {
    return long_list_.take && open_.size() == 2 && open_[1].node.is_list() && open_[0].key &&
           same_word(open_[0].key->text_, long_list_.key);
  }

  void hand_over(Yaml item) {
    set_key(item, long_list_.key);
    long_list_.take(item);
    used_ = {};
  }

  static void merge(const Yaml& value, Open& into) {
    for (const Yaml& map : value.is_list() ? value.items() : std::span(&value, 1)) {
      into.merged.insert(into.merged.end(), map.entries().begin(), map.entries().end());
    }
  }

  void finish(Yaml root) {
    if (root.kind_ == Kind::null) return;
    if (document_.kind_ != Kind::null) root.fail("a second document starts here; keep only one");
    document_ = std::move(root);
  }

  YamlText text_;
  std::string_view unread_;
  std::array<char, 4096> block_{};
  std::shared_ptr<const Source> source_;
  LongList long_list_;
  std::vector<Open> open_;
  std::map<Anchor, Yaml> anchors_;
  Used used_;
  Int copied_nodes_ = 0;  // for anchors and aliases, in the whole file
  int document_start_ = -1;
  Yaml document_;
};

Yaml Yaml::parse(std::string_view text, std::string source, std::filesystem::path folder) {
  return Builder(std::string(text), {std::move(source), std::move(folder)}).build();
}

Yaml Yaml::load(const std::filesystem::path& path) { return load(path, {}, kMaxTextBytes); }

Yaml Yaml::load(const std::filesystem::path& path, LongList list, Int max_bytes) {
  return Builder(read_text_file(path, max_bytes), {path, path.parent_path()}, std::move(list))
      .build();
}

std::string yaml_scalar(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

}  // namespace systole
