DROP SCHEMA IF EXISTS ladle_crm CASCADE;
CREATE SCHEMA ladle_crm;

CREATE TABLE ladle_crm.customers (id integer PRIMARY KEY, name text NOT NULL, country char(2), phone text);
INSERT INTO ladle_crm.customers VALUES
  (1, 'Corner Café', 'DE', NULL),
  (2, 'Harbour Canteen', 'NL', NULL),
  (3, 'Hilltop Inn', 'AT', NULL);

CREATE TABLE ladle_crm.r1 (a integer PRIMARY KEY, b integer);
CREATE INDEX ON ladle_crm.r1 (b);
INSERT INTO ladle_crm.r1 VALUES (1, 2);
