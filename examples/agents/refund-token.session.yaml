labelwright: session/v1
title: A token is good for one refund, of one amount
policy: [concierge.yaml, researcher.yaml]
agent: concierge

steps:
  - authorize: mcp://shop/refund_order
    arguments: { order: A-17, amount: 20, memo: damaged }
    token: refund

  - call: mcp://shop/refund_order
    arguments: { order: A-17, amount: 900, memo: damaged }
    token: refund
    expect: TXN_PARAMS_MISMATCH

  - call: mcp://shop/refund_order
    arguments: { order: A-17, amount: 20, memo: late }
    token: refund
    note: The memo is not bound, so it may change.
    expect: allow

  - call: mcp://shop/refund_order
    arguments: { order: A-17, amount: 20, memo: late }
    token: refund
    expect: TXN_REPLAY

  - wait: 31

  - call: mcp://shop/refund_order
    arguments: { order: A-17, amount: 20, memo: late }
    token: refund
    expect: TXN_EXPIRED
