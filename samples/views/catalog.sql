DROP SCHEMA IF EXISTS ladle_catalog CASCADE;
CREATE SCHEMA ladle_catalog;

CREATE TABLE ladle_catalog.products (id integer PRIMARY KEY, title text NOT NULL, price numeric(8, 2) NOT NULL);
INSERT INTO ladle_catalog.products VALUES (10, 'Ladle', 12.50), (11, 'Kettle', 39.00);

CREATE TABLE ladle_catalog.r3 (c integer PRIMARY KEY, d integer);
INSERT INTO ladle_catalog.r3 VALUES (3, 4);
