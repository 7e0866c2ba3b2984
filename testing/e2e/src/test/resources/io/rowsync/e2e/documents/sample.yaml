# The rows of the table sample as documents.
1: {id: 1, item_id: 1, item_name: KETTLE, tiny: 5, big: 18446744073709551615, padded: 42,
    exact: 1234567890123456.7891, f: 1.1, d: 0.1, flag: true, mask: 2730, wide: 18446744073709551615,
    y: 2024, day: "1950-01-01", dt: "2025-03-09T02:30:00.123456", ts: "2025-01-01T00:00:00.000001Z",
    t: "-838:59:59", c: ab, body: "\"😀\"\n", latin: é, e: m, z: [x, "y"], j: {k: [1, a]}, bin: AP8=,
    lob: AQ==, p: {type: Point, coordinates: [121.5, 31.2]},
    g: {type: LineString, coordinates: [[0.0, 0.0], [1.0, 1.0]]}}
2: {id: 2, item_id: 2, item_name: lamp, tiny: null, big: null, padded: null, exact: null, f: null,
    d: null, flag: false, mask: 49, wide: null, y: null, day: null, dt: null, ts: null, t: null, c: null,
    body: null, latin: null, e: null, z: [], j: null, bin: null, lob: null, p: null, g: null}
