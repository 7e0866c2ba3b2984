-- The tables that source-postgresql.json reads.
CREATE TYPE availability AS ENUM ('in stock', 'sold out');

CREATE TABLE product (
  id uuid PRIMARY KEY,
  name text NOT NULL,
  price numeric(10, 2) NOT NULL,
  status availability NOT NULL DEFAULT 'in stock',
  tags text[] NOT NULL DEFAULT '{}',
  details jsonb,
  updated_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE review (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  product_id uuid NOT NULL REFERENCES product ON DELETE CASCADE,
  stars int NOT NULL,
  written_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX ON product (updated_at, id);
CREATE INDEX ON review (product_id);

-- PostgreSQL has no ON UPDATE. Without this trigger, updates wait for the sweep.
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.updated_at = clock_timestamp();
  RETURN NEW;
END $$;

CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON product FOR EACH ROW EXECUTE FUNCTION stamp();

INSERT INTO product (id, name, price, tags, details) VALUES
  ('0b6f3c1e-5d0a-4c8e-9a57-2f1d7e4b8c01', 'Steel kettle', 39.90, '{kitchen,steel}', '{"litres": 1.7}'),
  ('0b6f3c1e-5d0a-4c8e-9a57-2f1d7e4b8c02', 'Desk lamp', 24.50, '{}', NULL);

INSERT INTO review (product_id, stars, written_at) VALUES
  ('0b6f3c1e-5d0a-4c8e-9a57-2f1d7e4b8c01', 5, '2025-03-01 10:00+01');
