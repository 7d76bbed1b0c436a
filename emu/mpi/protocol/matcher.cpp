#include "mpi/protocol/matcher.h"

#include <algorithm>
#include <utility>

namespace warpsan::mpi {
namespace {

bool would_take(const Wanted& wanted, const Envelope& envelope) {
  return wanted.communicator == envelope.communicator &&
         wanted.source.value_or(envelope.source) == envelope.source &&
         wanted.tag.value_or(envelope.tag) == envelope.tag;
}

}  // namespace

void Matcher::post(Wanted wanted) {
  posted_.push_back(std::move(wanted));
  match(std::prev(posted_.end()));
}

void Matcher::arrive(Envelope envelope) {
  arrived_.push_back({std::move(envelope), choices_});
  const auto first = std::ranges::find_if(
      posted_, [&](const Wanted& wanted) { return would_take(wanted, arrived_.back().envelope); });
  if (first == posted_.end()) return;
  const bool leaves_message = first->only_looks;
  if (match(first) && leaves_message) match_all();
}

bool Matcher::withdraw(const void* owner) {
  if (posted_.remove_if([&](const Wanted& wanted) { return wanted.owner == owner; }) == 0) return false;
  match_all();
  return true;
}

bool Matcher::can_choose() {
  for (auto post = posted_.begin(); post != posted_.end(); ++post)
    if (!post->source && !candidates(post).empty()) return true;
  return false;
}

void Matcher::choose(const Decision& decision, const std::function<void(const void*, int)>& tell) {
  auto post = posted_.begin();
  while (post->source || candidates(post).empty()) ++post;
  const std::vector<Message> messages = candidates(post);
  std::vector<std::uint64_t> ages;
  for (const auto message : messages) ages.push_back(message->age);
  // Programs probe any source and then receive from any source, and libraries give them the same message.
  const auto probed = std::ranges::find_if(messages, [](Message message) { return message->was_probed; });
  const auto chosen = probed != messages.end() ? *probed : messages[decision.pick(ages)];
  tell(post->owner, chosen->envelope.source);
  ++choices_;
  chosen->was_probed = true;
  take(post, chosen);
  match_all();
}

void Matcher::give_up() {
  arrived_.clear();
  for (const Wanted& wanted : std::exchange(posted_, {})) wanted.on_match(nullptr);
}

std::vector<Envelope> Matcher::unreceived() const {
  std::vector<Envelope> envelopes;
  for (const Arrived& message : arrived_) envelopes.push_back(message.envelope);
  return envelopes;
}

// The first message of each sender that it would take, unless an earlier receive would too. By sender.
std::vector<Matcher::Message> Matcher::candidates(Post post) {
  std::vector<Message> firsts;
  for (auto message = arrived_.begin(); message != arrived_.end(); ++message) {
    const auto has_same_sender = [&](Message first) {
      return first->envelope.source == message->envelope.source;
    };
    if (!would_take(*post, message->envelope) || std::ranges::any_of(firsts, has_same_sender)) continue;
    firsts.push_back(message);
    if (post->source) break;
  }
  std::erase_if(firsts, [&](Message message) {
    return std::any_of(posted_.begin(), post,
                       [&](const Wanted& earlier) { return would_take(earlier, message->envelope); });
  });
  std::ranges::sort(firsts, {}, [](Message message) { return message->envelope.source; });
  return firsts;
}

void Matcher::take(Post post, Message message) {
  const Wanted wanted = std::move(*post);
  posted_.erase(post);
  wanted.on_match(&message->envelope);
  if (!wanted.only_looks) arrived_.erase(message);
}

bool Matcher::match(Post post) {
  if (!post->source) return false;
  const std::vector<Message> messages = candidates(post);
  if (!messages.empty()) take(post, messages.front());
  return !messages.empty();
}

// A match can only free receives that were posted later, so one pass is enough.
void Matcher::match_all() {
  for (auto post = posted_.begin(); post != posted_.end();) match(post++);
}

}  // namespace warpsan::mpi
