// Why the arbiter of four ports forwards only a header that is there.
localparam int Inputs = 13;
wire [4*Inputs-1:0] wants = {
    wants_12_q, wants_11_q, wants_10_q, wants_9_q, wants_8_q, wants_7_q, wants_6_q, wants_5_q,
    wants_4_q, wants_3_q, wants_2_q, wants_1_q, wants_0_q};
wire [4*Inputs+3:0] claims = {
    claims_13_last_q, claims_12_last_q, claims_11_last_q, claims_10_last_q, claims_9_last_q,
    claims_8_last_q, claims_7_last_q, claims_6_last_q, claims_5_last_q, claims_4_last_q,
    claims_3_last_q, claims_2_last_q, claims_1_last_q, claims_0_last_q};
wire [Inputs-1:0] offering = {
    from_engines_4_has_item, from_engines_3_has_item, from_engines_2_has_item,
    from_engines_1_has_item, from_engines_0_has_item,
    from_links_7_has_item, from_links_6_has_item, from_links_5_has_item, from_links_4_has_item,
    from_links_3_has_item, from_links_2_has_item, from_links_1_has_item, from_links_0_has_item};

// The last lane discards, also what asks for a turn that the crossbar lacks.
wire [4*Inputs-1:0] taken;
for (genvar in = 0; in < Inputs; in++) begin : g_taken
  wire [3:0] lane = wants[4*in+:4];
  wire is_turn = in < 8 ? lane >= 8 || lane[2:1] == (in / 2 ^ 1) || in / 4 < lane[2]
      : lane < 8 || lane == in || ((in == 9 || in == 10) && (lane == 9 || lane == 10));
  assign taken[4*in+:4] = is_turn && lane < Inputs ? lane : Inputs;
end

for (genvar lane = 0; lane <= Inputs; lane++) begin : g_lemma
  wire [3:0] claim = claims[4*lane+:4];
  always @* if (claimed_q[lane]) begin
    assert (claim < Inputs && routed_q[claim] && taken[4*claim+:4] == lane);
  end
end
always @* begin
  assert ((routed_q & ~offering) == 0);
  if (forwarding_q) assert (order_last_q <= Inputs && claimed_q[order_last_q]);
end
