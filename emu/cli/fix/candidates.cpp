#include "cli/fix/candidates.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <ranges>
#include <regex>

namespace warpsan::fix {
namespace {

using source::Gap;
using source::Place;
using source::Span;
using source::Stack;
using source::Statement;
using source::Tokens;

constexpr std::size_t most_gaps = 4;

template <class Test>
std::optional<std::size_t> find_token(Span span, Test test) {
  for (std::size_t token = span.first; token <= span.last; ++token)
    if (test(token)) return token;
  return std::nullopt;
}

// Without the bodies of a branch or a loop.
Span own_tokens(const Place& place) {
  return place.statement().type == Statement::Type::simple ? place.statement().all : place.statement().head;
}

Edit joined(Edit a, const Edit& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// The stream that a launch or an asynchronous call names.
std::string stream_at(const Place& place) {
  const Tokens& tokens = place.tokens();
  if (const auto launch =
          find_token(own_tokens(place), [&](std::size_t token) { return tokens[token] == "<<<"; })) {
    const std::vector<Span> arguments = tokens.arguments(*launch);
    return arguments.size() == 4 ? tokens.spelling(arguments.back()) : "0";
  }
  const auto call = find_token(own_tokens(place), [&](std::size_t token) {
    return tokens[token].ends_with("Async") || tokens.is(token, {"cudaGraphLaunch", "cudaLaunchKernel"});
  });
  const std::vector<Span> arguments = call ? tokens.arguments(*call + 1) : std::vector<Span>();
  if (arguments.empty() || (tokens[*call] == "cudaMemsetAsync" && arguments.size() < 4)) return "0";
  return tokens[arguments.back().first].starts_with("cudaMemcpy") ? "0" : tokens.spelling(arguments.back());
}

// Only what is added to may be cleared: zeros in any other unwritten memory would hide the bug.
bool accumulates(const Place& place) {
  const Tokens& tokens = place.tokens();
  return tokens.is(place.token, {"+=", "-=", "|=", "++", "atomicAdd", "atomicAdd_block", "atomicAdd_system",
                                 "atomicOr", "atomicInc", "fetch_add"});
}

class Candidates {
 public:
  Candidates(const Remedy& remedy, source::Sources& sources, std::vector<Edit>& edits)
      : remedy_(remedy),
        first_(sources.stack_of(remedy.at.front())),
        second_(sources.stack_of(remedy.at.back())),
        edits_(edits) {}

  void add() {
    if (first_.empty() || second_.empty()) return;
    switch (remedy_.type) {
      case Remedy::Type::warp_barrier:
        add_barriers("__syncwarp();", false);
        [[fallthrough]];
      case Remedy::Type::block_barrier:
        add_barriers("__syncthreads();", true);
        return add_barriers("__syncthreads();", false);
      case Remedy::Type::put_before:
      case Remedy::Type::put_after:
        return add_statement(remedy_.code, remedy_.type == Remedy::Type::put_after);
      case Remedy::Type::widen_scope:
        return widen_scope();
      case Remedy::Type::wait_longer:
        return wait_longer();
      case Remedy::Type::order_stream:
        return order_stream();
      case Remedy::Type::change_mask:
        return change_mask();
      case Remedy::Type::clear_local:
        return clear_local();
      case Remedy::Type::clear_shared:
        return clear_shared();
      case Remedy::Type::clear_global:
        return clear_global();
      case Remedy::Type::atomic:
        return;
    }
  }

 private:
  void add_barriers(const std::string& barrier, bool only_uniform) {
    const Place& place = first_.back();
    if (&place.statement() == &second_.back().statement() && place.token != second_.back().token &&
        !only_uniform)
      split(place, barrier);
    for (const Gap& gap : gaps_between(first_, second_))
      if (gap.is_uniform || !only_uniform) edits_.push_back(insertion(gap, barrier));
  }

  // `a[t] += a[t + 1];` reads what a neighbour writes, so the barrier belongs between its two sides.
  void split(const Place& place, const std::string& barrier) {
    const Tokens& tokens = place.tokens();
    const Span all = place.statement().all;
    std::size_t sign = all.first;
    while (sign < all.last && !tokens.is_assignment(sign)) sign = tokens.after(sign);
    if (place.statement().type != Statement::Type::simple || sign >= all.last) return;
    edits_.push_back(
        {replacement(*place.file, {all.first, sign}, "{ const auto operand ="),
         replacement(*place.file, {all.last, all.last},
                     fmt::format("; {} {} operand; }}", barrier, tokens.spelling({all.first, sign})))});
  }

  void add_statement(const std::string& statement, bool is_after) {
    std::vector<Gap> gaps = gaps_beside(first_, is_after);
    gaps.resize(std::min(gaps.size(), most_gaps), gaps.empty() ? Gap{first_.back()} : gaps.front());
    // Outside a loop it runs once.
    std::ranges::stable_partition(
        gaps, [](const Gap& gap) { return gap.beside.statement().type == Statement::Type::loop; });
    for (const Gap& gap : gaps) edits_.push_back(insertion(gap, statement));
  }

  void add_rewriting(const source::File& file, Span span, const char* pattern, const std::string& format) {
    const std::regex old(pattern);
    Edit edit;
    for (std::size_t token = span.first; token <= span.last; ++token)
      if (const std::string word(file.tokens[token]); std::regex_search(word, old))
        edit.push_back(replacement(file, {token, token}, std::regex_replace(word, old, format)));
    if (!edit.empty()) edits_.push_back(std::move(edit));
  }

  // The scope may be in the statement, or in the type of a variable that is declared elsewhere.
  void widen_scope() {
    const Place& place = first_.back();
    for (const Span& span : {own_tokens(place), place.body().all, Span{0, place.tokens().size() - 1}})
      for (const auto& [narrow, wide] :
           {std::pair("^(__threadfence|atomic[A-Z]\\w*)_block$", "$1"),
            {"^thread_scope_block$", "thread_scope_device"},
            {"((?:fence|relaxed|acquire|release|acq_rel|\\.sc))\\.(cta|cluster)", "$1.gpu"},
            {"^(__threadfence|atomic[A-Z][a-zA-Z]*)$", "$1_system"},
            {"^thread_scope_(block|device)$", "thread_scope_system"},
            {"\\.gpu\\b", ".sys"}})
        add_rewriting(*place.file, span, narrow, wide);
  }

  // The count may be a number in the instruction, or an argument of any call that leads to it.
  void wait_longer() {
    for (const auto& place : std::views::reverse(first_)) {
      const Tokens& tokens = place.tokens();
      const Span own = own_tokens(place);
      const std::string text = tokens.spelling(own);
      std::smatch count;
      if (std::regex_search(text, count,
                            std::regex(R"(wait_group[.a-z]* +(\d+)|wait\w* *[<(] *([^()<>;",]+)[>)])"))) {
        const int part = count[1].matched ? 1 : 2;
        const auto add = [&](std::string fewer) {
          edits_.push_back({{place.file->name, tokens.begin(own.first) + count.position(part),
                             count.str(part).size(), std::move(fewer)}});
        };
        const std::string old = count.str(part);
        if (old.size() > 1 || std::isdigit(static_cast<unsigned char>(old[0])) == 0) add(old + " - 1");
        for (char digit = old.size() == 1 && old[0] <= '9' ? old[0] : '1'; digit-- > '0';) add({digit});
      }
    }
  }

  void order_stream() {
    const std::string to = stream_at(first_.back()), from = stream_at(second_.back());
    const Gap gap{first_.back()};
    edits_.push_back(
        insertion(gap, fmt::format("{{ cudaEvent_t done; cudaEventCreateWithFlags(&done, "
                                   "cudaEventDisableTiming); cudaEventRecord(done, {}); "
                                   "cudaStreamWaitEvent({}, done, 0); cudaEventDestroy(done); }}",
                                   from, to)));
    add_statement("cudaDeviceSynchronize();", false);
  }

  // All lanes, or those that have taken the branch.
  void change_mask() {
    const Place& place = first_.back();
    const Tokens& tokens = place.tokens();
    const auto bracket = find_token({place.token, own_tokens(place).last},
                                    [&](std::size_t token) { return tokens[token] == "("; });
    if (!bracket) return;
    const std::vector<Span> arguments = tokens.arguments(*bracket);
    const auto with_mask = [&](const std::string& mask) {
      return Edit{arguments.empty() ? replacement(*place.file, {*bracket, *bracket}, "(" + mask)
                                    : replacement(*place.file, arguments.front(), mask)};
    };
    edits_.push_back(with_mask("0xffffffff"));
    for (std::size_t depth = place.path.size() - 1; depth-- > 0;) {
      const Statement& branch = *place.path[depth];
      if (tokens[branch.all.first] != "if") continue;
      const std::string name = fmt::format(
          "lanes_{}", std::ranges::count(tokens.text().substr(0, tokens.begin(place.token)), '\n') + 1);
      const std::string ballot =
          fmt::format("const unsigned {} = __ballot_sync(0xffffffff, {}{});", name,
                      place.path[depth + 1] == branch.parts.data() ? "" : "!", tokens.spelling(branch.head));
      return edits_.push_back(
          joined(insertion({place_in(place, branch.all.first)}, ballot), with_mask(name)));
    }
  }

  // The place is its declaration. Only a sum has an initial value that needs no guess.
  void clear_local() {
    const Place& place = first_.front();
    const Tokens& tokens = place.tokens();
    const auto after_indices = [&](std::size_t name) {
      for (++name; tokens[name] == "[";) name = tokens.after(name);
      return name;
    };
    bool is_sum = false;
    for (std::size_t name = place.statement().all.first; name < place.body().all.last; ++name)
      is_sum |= tokens[name] == remedy_.code &&
                (tokens.is(after_indices(name), {"+=", "-=", "|=", "++"}) ||
                 (tokens[after_indices(name)] == "=" && tokens[after_indices(name) + 1] == remedy_.code));
    for (std::size_t name = place.statement().all.first; is_sum && name < place.statement().all.last; ++name)
      if (tokens[name] == remedy_.code && tokens.is(after_indices(name), {";", ","}))
        edits_.push_back({{place.file->name, tokens.end(after_indices(name) - 1), 0, " = {}"}});
  }

  void clear_shared() {
    if (!accumulates(first_.back())) return;
    for (const Place& place : first_) {
      const Tokens& tokens = place.tokens();
      const auto name =
          find_token(place.body().all, [&](std::size_t token) { return tokens[token] == remedy_.code; });
      if (!name) continue;
      const std::string clear =
          tokens[*name + 1] != "["
              ? fmt::format("if (threadIdx.x == 0) {} = 0;", remedy_.code)
              : fmt::format("for (unsigned i = threadIdx.x; i < {}; i += blockDim.x) {}[i] = 0;",
                            tokens.spelling({*name + 2, tokens.partner(*name + 1) - 1}), remedy_.code);
      const Gap gap{place_in(place, *name), true};
      edits_.push_back(joined(insertion(gap, clear), insertion(gap, "__syncthreads();")));
    }
  }

  void clear_global() {
    const Place& place = second_.back();
    const Tokens& tokens = place.tokens();
    const auto call = find_token(own_tokens(place),
                                 [&](std::size_t token) { return tokens[token].starts_with("cudaMalloc"); });
    const std::vector<Span> arguments = call ? tokens.arguments(*call + 1) : std::vector<Span>();
    if (!accumulates(first_.back()) || arguments.size() < 2) return;
    if (const auto sign = find_token(arguments[0], [&](std::size_t token) { return tokens[token] == "&"; })) {
      const std::size_t last =
          arguments[0].last - (tokens[*sign - 1] == "(" && *sign > arguments[0].first ? 1 : 0);
      edits_.push_back(
          insertion({place, true}, fmt::format("cudaMemset({}, 0, {});", tokens.spelling({*sign + 1, last}),
                                               tokens.spelling(arguments[1]))));
    }
  }

  const Remedy& remedy_;
  const Stack first_, second_;
  std::vector<Edit>& edits_;
};

}  // namespace

std::vector<Edit> candidates_for(const Finding& finding, source::Sources& sources) {
  std::vector<Edit> edits;
  for (const Remedy& remedy : finding.remedies) Candidates(remedy, sources, edits).add();
  return edits;
}

}  // namespace warpsan::fix
