-- Follows tables.sql.
INSERT INTO pair VALUES ('1', '23'), ('12', '3'), ('x:y', 'z'), ('x', 'y:z'), ('', '\');
INSERT INTO token VALUES (0x00ff, ''), (0x275c, 'it''s \');
INSERT INTO token_use VALUES (1, 0x275c, 'it''s \'), (2, 0x00ff, '');

create type size as enum ('small', 'medium', 'large');
create table sample (id int primary key, item_id bigint, item_name citext, big numeric(20), f real,
  flag boolean, day date, dt timestamp, ts timestamptz, c char(4), e size, u uuid, j jsonb, bin bytea,
  ns int[], tss timestamptz[]);
insert into sample values (1, 1, 'KETTLE', 18446744073709551615, 1.1, true, '1950-01-01',
  '2025-03-09 02:30:00.123456', '2025-01-01 09:00:00.000001', 'ab', 'medium',
  'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"k": [1, "a"]}', '\x00ff', '{1,3}', '{2025-01-01}');
insert into sample (id, item_id, item_name, flag) values (2, 2, 'lamp', false);

create table "Mixed" ("Id" int primary key, id text, "Say ""hi""" text);
insert into "Mixed" values (1, 'lower', 'hi');
create table note (id int primary key, sample_u text, updated_at timestamptz default now());
insert into note values (1, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11');

create table event (id bigint generated always as identity, day date, item_id int, stamp timestamptz,
  primary key (id, day)) partition by range (day);
create table event_old partition of event for values from (minvalue) to ('2025-01-01');
create table event_new partition of event default;
insert into event (day, item_id) values ('2024-06-01', 1), ('2025-06-01', 1), ('infinity', 2);

create table by_size (k size primary key);
insert into by_size values ('large'), ('small'), ('medium');
create table by_uuid (k uuid primary key);
insert into by_uuid select lpad(n::text, 32, '0')::uuid from generate_series(1, 3) n;
create table by_time (k timestamptz primary key);
insert into by_time values ('-infinity'), ('0044-03-15 12:00+00 BC'), ('2025-01-01 09:00:00.5'), ('infinity');
create table by_many (a boolean, b numeric, c char(3), d float8, primary key (a, b, c, d));
insert into by_many values (false, 'NaN', 'x', 1e20), (true, 1.50, 'x', 0.1), (true, 1.50, 'y', 0.1);
create table by_word (k text collate "und-x-icu" primary key);
insert into by_word values ('a'), ('B'), ('b'), ('Ä'), ('c'), ('_');
create table by_unique (a int unique, b int not null, c int not null, unique (c) include (a));
create unique index on by_unique (b) where b > 5;
insert into by_unique values (null, 1, 7), (null, 1, 8);
create table animal (id int primary key);
create table dog () inherits (animal);
