DROP SCHEMA IF EXISTS ladle_many_source, ladle_many CASCADE;
CREATE SCHEMA ladle_many_source;
CREATE SCHEMA ladle_many;

CREATE TABLE ladle_many_source.customers (
  id integer PRIMARY KEY,
  name text NOT NULL,
  updated_at timestamp NOT NULL
);
CREATE INDEX ON ladle_many_source.customers (updated_at);
INSERT INTO ladle_many_source.customers VALUES
  (1, 'North Bakery', '2024-01-10 08:00'),
  (2, 'South Dairy', '2024-01-11 09:00');

CREATE TABLE ladle_many_source.order_lines (
  order_id integer,
  line integer,
  quantity integer NOT NULL,
  changed timestamp NOT NULL,
  PRIMARY KEY (order_id, line)
);
CREATE INDEX ON ladle_many_source.order_lines (changed);
INSERT INTO ladle_many_source.order_lines VALUES
  (10, 1, 5, '2024-01-12 10:00'),
  (10, 2, 7, '2024-01-12 10:00');

CREATE TABLE ladle_many_source.prices (
  sku text PRIMARY KEY,
  price numeric(8, 2) NOT NULL,
  priced_at timestamp NOT NULL
);
CREATE INDEX ON ladle_many_source.prices (priced_at);
INSERT INTO ladle_many_source.prices VALUES ('rye', 3.20, '2024-01-09 07:00');

CREATE TABLE ladle_many.control (
  position integer PRIMARY KEY,
  source_table text NOT NULL,
  target_table text NOT NULL,
  key_fields text NOT NULL,
  timestamp_field text NOT NULL,
  scenario text NOT NULL,
  enabled boolean NOT NULL DEFAULT true
);
INSERT INTO ladle_many.control VALUES
  (1, 'customers', 'dim_customer', 'id', 'updated_at', 'insert_update'),
  (2, 'order_lines', 'fact_order_line', 'order_id, line', 'changed', 'insert_update'),
  (3, 'prices', 'first_price', 'sku', 'priced_at', 'insert_only');
