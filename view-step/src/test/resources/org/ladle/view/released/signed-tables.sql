CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE SCHEMA "Sa""les";
CREATE TYPE "Sa""les"."Stage" AS ENUM ('won');
CREATE DOMAIN code AS varchar(4);
CREATE TABLE t (id int PRIMARY KEY, n numeric(8,2), s text, ok boolean, j jsonb, list int[],
  born date, local timestamp, zoned timestamptz, r int4range, ip inet, p point, unused text);
CREATE TABLE kinds (k1 int2, k2 int8, f4 real, f8 float8, n numeric, m money, v varchar,
  v9 varchar(9), c char(3), cs text COLLATE "C", b bytea, bits bit(3), vbits varbit(5), u uuid,
  d date, t time(3), tz timetz, ts timestamp(0), tstz timestamptz(2), i interval,
  ym interval year to month, j json, x xml, texts varchar(2)[], net cidr, mac macaddr,
  tv tsvector, e mood, stage "Sa""les"."Stage", dom code, PRIMARY KEY (k2, k1));
CREATE TABLE "Sa""les"."Or.der s" ("I""d" int8 PRIMARY KEY, "größe, [名]" text, t_id int);
CREATE TABLE parts (id int PRIMARY KEY, t_id int) PARTITION BY RANGE (id);
CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (9);
CREATE TABLE "Keyless" (x int, y text);
