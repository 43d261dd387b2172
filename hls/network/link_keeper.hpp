// Brings a link up, asks again for answers that are overdue, gives up on a link that stays silent,
// and carries alarms across it. It also holds the port's registers.
//
// A port believes other frames only after a greeting with its own key. A cable keeps order, so
// whatever follows that greeting is of the same job. A port that is up ignores a first greeting,
// which can only come from a neighbour that has been reset.
#pragma once

#include "hls/interface/faults.hpp"
#include "hls/network/link_messages.hpp"

namespace tutti {
namespace hls {

struct LinkKeeper : Kernel<LinkKeeper> {
  Stream<Setting> settings;
  Stream<Hearing> hearings;
  Stream<Sending> reports;
  Stream<PortRegister> queries;
  Port<Incident> opening;  // The checker may believe what comes.
  Port<Notice> notices;
  Port<uint32_t> alarms;
  Port<uint32_t> answers;

  // These two are for the constructor of a top.
  void set_port(uint32_t port) { port_ = port; }
  // For a port with no host: it listens from reset, and takes the key of the first greeting.
  void serve_any_job() {
    adopts_key_ = true;
    state_ = LinkState::kGreeting;
    silent_ticks_ = kGreetings;
  }

  void tick() {
    if (!queries.empty() && !answers.full()) answers.write(value_of(queries.read()));
    if (opening.full() || notices.full() || alarms.full()) return;
    const LinkState state = state_;
    if (speaks_) notices.write(notice());
    speaks_ = false;
    const bool dies = keep_time();
    const bool hears_alarm = !hearings.empty() && hear(hearings.read(), state);
    if (dies || hears_alarm) alarms.write(dies ? silence_alarm() : hearings.peek().notice.content);
    if (!reports.empty()) note(reports.read());
    if (!settings.empty()) apply(settings.read(), state);
  }

 private:
  using Ticks = UInt<index_bits(kMaxLinkTicks)>;
  enum class Timer : uint8_t { kOff, kRetry, kRest };

  static bool is_coming_up(LinkState state) {
    return state == LinkState::kGreeting || state == LinkState::kHeard;
  }

  bool is_owed_answer() const { return alarmed_ ? !peer_alarmed_ : unacknowledged_ || probing_; }

  Notice notice() const {
    const auto identity =
        static_cast<uint32_t>(link_status::kNode.put(node_) | link_status::kPort.put(port_));
    if (state_ == LinkState::kGreeting) return {identity, key_, FrameKind::kGreeting};
    if (state_ == LinkState::kHeard) return {identity, key_, FrameKind::kWelcome};
    if (peer_alarmed_) return {alarm_, key_, FrameKind::kAlarmHeard};
    if (alarmed_) return {alarm_, key_, FrameKind::kAlarm};
    return {alarm_, key_, is_owed_answer() ? FrameKind::kQuestion : FrameKind::kAnswer};
  }

  uint32_t silence_alarm() const { return alarm_of(AlarmKind::kSilentLink, node_, port_); }

  Timer wanted_timer() const {
    if (is_coming_up(state_)) return silent_ticks_ < kGreetings - 1 ? Timer::kRetry : Timer::kOff;
    if (state_ != LinkState::kUp) return Timer::kOff;
    if (is_owed_answer()) return Timer::kRetry;
    return keepalive_ != 0 && !alarmed_ ? Timer::kRest : Timer::kOff;
  }

  // Returns whether the link has just died.
  bool keep_time() {
    const Timer wanted = wanted_timer();
    const bool is_up = state_ == LinkState::kUp;
    if (is_up && (wanted != Timer::kRetry || progressed_)) silent_ticks_ = 0;
    if (timer_ != wanted) {
      timer_ = wanted;
      deadline_ = clock_.now() + (wanted == Timer::kRest ? uint32_t{keepalive_} : 1) * kTickCycles;
      progressed_ = false;
      return false;
    }
    if (timer_ == Timer::kOff || !clock_.reached(deadline_)) return false;
    timer_ = Timer::kOff;
    if (wanted == Timer::kRest) {
      probing_ = speaks_ = true;
      return false;
    }
    if (progressed_) return false;
    const bool dies = is_up && silent_ticks_ >= timeout_;
    ++silent_ticks_;
    speaks_ = !dies;
    if (is_up && !dies) ++retries_;
    if (dies) state_ = LinkState::kDead;
    return dies;
  }

  // Returns whether the frame brings an alarm.
  bool hear(const Hearing& heard, LinkState state) {
    const FrameKind kind = heard.notice.kind;
    if (heard.bad) {
      ++bad_frames_;
      return false;
    }
    if (is_greeting(kind)) {
      meet(heard.notice, state);
      return false;
    }
    if (state != LinkState::kHeard && state != LinkState::kUp) return false;
    if (state == LinkState::kHeard) advance(LinkState::kUp);
    if (heard.out_of_order) ++out_of_order_;
    if (!heard.out_of_order && kind == FrameKind::kPacket) ++received_;
    probing_ = false;
    progressed_ |= heard.acknowledges;
    peer_alarmed_ |= is_alarm(kind);
    speaks_ |= kind == FrameKind::kAlarm;
    return kind == FrameKind::kAlarm;
  }

  void meet(const Notice& greeting, LinkState state) {
    const bool adopts = adopts_key_ && state == LinkState::kGreeting;
    const bool same_job = adopts || greeting.key == key_;
    const bool welcomes = greeting.kind == FrameKind::kWelcome;
    if (state == LinkState::kUp) speaks_ |= same_job && welcomes;
    if (!is_coming_up(state)) return;
    neighbour_ = greeting.content;
    knows_neighbour_ = true;
    other_job_ = !same_job;
    if (adopts) key_ = greeting.key;
    if (!same_job) return;
    if (state == LinkState::kGreeting) opening.write({});
    advance(welcomes ? LinkState::kUp : LinkState::kHeard);
  }

  void advance(LinkState state) {
    state_ = state;
    silent_ticks_ = 0;
    timer_ = Timer::kOff;
    speaks_ = true;
  }

  void note(const Sending& report) {
    if (report.sent_packet) ++sent_;
    if (report.replayed) ++replayed_;
    unacknowledged_ = report.unacknowledged;
  }

  void apply(const Setting& setting, LinkState state) {
    const bool is_off = state == LinkState::kOff;
    switch (setting.address) {
      case reg::kNode: node_ = setting.value; break;
      case reg::kLinkTimeout: timeout_ = setting.value; break;
      case reg::kKeepalive: keepalive_ = setting.value; break;
      case reg::kJobKey:
        if (is_off) key_ = setting.value;
        break;
      case reg::kLastNode:
        if (is_off) advance(LinkState::kGreeting);
        break;
      case reg::kProbe:
        if (is_coming_up(state)) silent_ticks_ = 0;
        probing_ |= state == LinkState::kUp;
        speaks_ |= is_coming_up(state) || (state == LinkState::kUp && !alarmed_);
        break;
      case reg::kAlarm:
        // A dead link tries once, since the other direction may be all that has failed.
        alarm_ = setting.value;
        alarmed_ = true;
        speaks_ |= !is_off && !is_coming_up(state) && !peer_alarmed_;
        break;
      default: break;
    }
  }

  uint32_t value_of(PortRegister which) const {
    using namespace link_status;
    switch (which) {
      case PortRegister::kStatus:
        return static_cast<uint32_t>(neighbour_ | kKnown.put(knows_neighbour_) |
                                     kOtherJob.put(other_job_) |
                                     kState.put(static_cast<uint32_t>(state_)));
      case PortRegister::kSent: return sent_;
      case PortRegister::kReceived: return received_;
      case PortRegister::kBadFrames: return bad_frames_;
      case PortRegister::kOutOfOrder: return out_of_order_;
      case PortRegister::kReplayed: return replayed_;
      case PortRegister::kRetries: return retries_;
    }
    return 0;
  }

  UInt<link_status::kPort.width> port_;
  NodeAddress node_;
  Number key_;
  Ticks timeout_ = kDefaultLinkTimeout;
  Ticks keepalive_;
  bool adopts_key_ = false;

  LinkState state_ = LinkState::kOff;
  UInt<link_status::kNode.width + link_status::kPort.width> neighbour_;
  bool knows_neighbour_ = false;
  bool other_job_ = false;
  bool speaks_ = false;
  bool unacknowledged_ = false;
  bool probing_ = false;
  bool progressed_ = false;  // Since the timer was set.
  uint32_t alarm_ = 0;
  bool alarmed_ = false;
  bool peer_alarmed_ = false;

  Clock clock_;
  Timer timer_ = Timer::kOff;
  uint32_t deadline_ = 0;
  Ticks silent_ticks_;

  uint32_t sent_ = 0;
  uint32_t received_ = 0;
  uint32_t bad_frames_ = 0;
  uint32_t out_of_order_ = 0;
  uint32_t replayed_ = 0;
  uint32_t retries_ = 0;
};

}  // namespace hls
}  // namespace tutti
