// Forms groups among the cards, in the manner of MPI-NP. A host names only the node on each edge of
// a new group's pattern, and a key. The cards greet each other with their slots, and each answer
// completes an edge of the group table and is the credit for its first message.
//
// A greeting that comes before its key is dropped; the late card's own greeting is then answered.
#pragma once

#include "hls/barrier/barrier.hpp"
#include "hls/barrier/group_table.hpp"
#include "hls/common/round_robin.hpp"

namespace tutti {
namespace hls {

struct Registrar : Kernel<Registrar> {
  Stream<Setting> settings;
  Stream<Header, 4> heard;
  Port<Acquaintance> acquaintances;
  Port<Header> greetings;

  void tick() {
    if (!settings.empty()) return apply(settings.read());
    if (acquaintances.full()) return;
    switch (step_) {
      case Step::kIdle: choose(); break;
      case Step::kPick: pick(); break;
      case Step::kCompare: compare(); break;
      case Step::kNote: note(); break;
      case Step::kFindEdge: find_edge(); break;
      case Step::kGreet: greet(); break;
    }
  }

 private:
  enum class Step : uint8_t { kIdle, kPick, kCompare, kNote, kFindEdge, kGreet };
  using Key = UInt<48>;

  struct Identity {
    Key key;
    Generation generation;
  };
  // By edge.
  struct Edges {
    uint32_t unknown = 0;
    uint32_t owed = 0;  // A greeting, or to a known peer an answer.
  };

  void choose() {
    if (!heard.empty()) {
      candidates_ = joined_;
      step_ = Step::kPick;
    } else if (owing_ != 0 && !greetings.full()) {
      slot_ = lowest_bit(owing_);
      step_ = Step::kFindEdge;
    }
  }

  void pick() {
    step_ = candidates_ != 0 ? Step::kCompare : Step::kIdle;
    if (candidates_ != 0) {
      slot_ = lowest_bit(candidates_);
    } else {
      heard.read();
    }
  }

  void compare() {
    const Header& header = heard.peek();
    const Key key = uint64_t{header.sequence} << 32U | header.position;
    candidates_ &= ~bit_at(slot_);
    peers_.read(slot_ * kMaxEdges + header.edge);
    step_ = identities_.get(slot_).key == key ? Step::kNote : Step::kPick;
  }

  void note() {
    const Header& header = heard.read();
    const uint32_t edge = 1U << header.edge;
    Edges edges = edges_.get(slot_);
    step_ = Step::kIdle;
    // Greetings that cross are answered too, so each end may hear twice.
    if (!joined_.bit(slot_) || (edges.unknown & edge) == 0) return;
    const uint32_t ticket = static_cast<uint32_t>(peer::kSlot.put(header.slot) |
                                                  peer::kGeneration.put(header.generation));
    acquaintances.write({peers_.data() | ticket, slot_, header.edge});
    edges.unknown &= ~edge;
    if (header.signal == Signal::kOffer) edges.owed |= edge;
    edges_.set(slot_, edges);
    owing_ |= bit_at(slot_);
  }

  void find_edge() {
    Edges edges = edges_.get(slot_);
    step_ = edges.owed != 0 && joined_.bit(slot_) ? Step::kGreet : Step::kIdle;
    if (step_ == Step::kIdle) {
      owing_ &= ~bit_at(slot_);
      if (edges.unknown == 0) joined_ &= ~bit_at(slot_);
      return;
    }
    const uint32_t rest = edges.owed & (edges.owed - 1);
    peers_.read(slot_ * kMaxEdges + lowest_bit(edges.owed));
    answers_ = (edges.owed & ~rest & edges.unknown) == 0;
    edges.owed = rest;
    edges_.set(slot_, edges);
  }

  void greet() {
    const Identity& identity = identities_.get(slot_);
    Header header = header_for(peers_.data(), Engine::kBarrier);
    header.signal = answers_ ? Signal::kGrant : Signal::kOffer;
    header.position = static_cast<uint32_t>(identity.key);
    header.sequence = identity.key >> 32U;
    header.slot = slot_;
    header.generation = identity.generation;
    greetings.write(header);
    step_ = Step::kIdle;
  }

  void apply(const Setting& setting) {
    if (setting.address == reg::kGroup) {
      selected_ = group::kSlot.get(setting.value);
      generation_ = group::kGeneration.get(setting.value);
      named_ = 0;
      if (!setting.is_group(GroupAction::kSelect)) joined_ &= ~bit_at(selected_);
    }
    if (names_edge(setting)) {
      peers_.write(selected_ * kMaxEdges + edge_named(setting), setting.value);
      named_ |= 1U << edge_named(setting);
    }
    if (setting.address == reg::kKeyHigh) key_high_ = setting.value;
    if (setting.address != reg::kKeyLow) return;
    identities_.set(selected_, {uint64_t{key_high_} << 32U | setting.value, generation_});
    edges_.set(selected_, {named_, named_});
    joined_ |= bit_at(selected_);
    owing_ |= bit_at(selected_);
  }

  Ram<uint32_t, kGroupSlots * kMaxEdges> peers_;
  Table<Identity, kGroupSlots> identities_;
  Table<Edges, kGroupSlots> edges_;
  UInt<kGroupSlots> joined_;  // And has yet to hear from, or to answer, some edge.
  UInt<kGroupSlots> owing_;

  Slot selected_;
  Generation generation_;
  uint32_t named_ = 0;
  UInt<16> key_high_;

  Step step_ = Step::kIdle;
  UInt<kGroupSlots> candidates_;
  Slot slot_;
  bool answers_ = false;
};

}  // namespace hls
}  // namespace tutti
