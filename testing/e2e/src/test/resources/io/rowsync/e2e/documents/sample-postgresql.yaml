# The rows of PostgreSQL's table sample as documents.
1: {id: 1, item_id: 1, item_name: KETTLE, big: 18446744073709551615, f: 1.1, flag: true,
    day: "1950-01-01", dt: "2025-03-09T02:30:00.123456", ts: "2025-01-01T00:00:00.000001Z", c: ab,
    e: medium, u: a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11, j: {k: [1, a]}, bin: AP8=, ns: [1, 3],
    tss: ["2024-12-31T15:00:00Z"]}
2: {id: 2, item_id: 2, item_name: lamp, big: null, f: null, flag: false, day: null, dt: null, ts: null,
    c: null, e: null, u: null, j: null, bin: null, ns: null, tss: null}
