-- A dump of a database that commit 09b5305 wrote.
BEGIN TRANSACTION;
CREATE TABLE persona_engine_alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT persona_engine_alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "persona_engine_alembic_version" VALUES('0001');
CREATE TABLE persona_engine_personas (
	id INTEGER NOT NULL,
	name_key VARCHAR(64) NOT NULL,
	name VARCHAR(64) NOT NULL,
	description TEXT NOT NULL,
	openness SMALLINT NOT NULL,
	conscientiousness SMALLINT NOT NULL,
	extraversion SMALLINT NOT NULL,
	agreeableness SMALLINT NOT NULL,
	neuroticism SMALLINT NOT NULL,
	is_default BOOLEAN NOT NULL,
	is_public BOOLEAN NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "persona_engine_personas" VALUES(1,'3c38aafb0579dafe18bb584dce2786ccaab6835245f2979af4bb7dd2b6b90775','Mira','',1,30,35,15,20,1,1);
INSERT INTO "persona_engine_personas" VALUES(3,'2752b88686847fa5c86f47b94ce652b7b3f22a91c37617d451a4db9afa431450','Zoë','Kept from visitors.',20,30,35,15,20,0,0);
CREATE TABLE persona_engine_synced (
	id INTEGER NOT NULL,
	project_key VARCHAR(64) NOT NULL,
	name_key VARCHAR(64) NOT NULL,
	fingerprint VARCHAR(64) NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "persona_engine_synced" VALUES(1,'2c7db2332f104bc9b905b58efa5bd887af40b4c2cfb348416779c335a6f0684b','3c38aafb0579dafe18bb584dce2786ccaab6835245f2979af4bb7dd2b6b90775','25e88d2b4783917b092094f4a7728c4c3bf57d60d3c0200a736192b4d7181f74');
INSERT INTO "persona_engine_synced" VALUES(2,'2c7db2332f104bc9b905b58efa5bd887af40b4c2cfb348416779c335a6f0684b','b660ea361904c6e0b9c9f120141e8ab671e3dc650ade8b20d5e8e3fc0d3edca5','7ce01659350ce906b432fe0cce78c173c18203fe86c0826445685c544f2e7811');
CREATE TABLE persona_engine_versions (
	name_key VARCHAR(64) NOT NULL,
	number INTEGER NOT NULL,
	saved_at DATETIME NOT NULL,
	name VARCHAR(64) NOT NULL,
	description TEXT NOT NULL,
	openness SMALLINT NOT NULL,
	conscientiousness SMALLINT NOT NULL,
	extraversion SMALLINT NOT NULL,
	agreeableness SMALLINT NOT NULL,
	neuroticism SMALLINT NOT NULL,
	is_default BOOLEAN NOT NULL,
	is_public BOOLEAN NOT NULL,
	PRIMARY KEY (name_key, number)
);
INSERT INTO "persona_engine_versions" VALUES('3c38aafb0579dafe18bb584dce2786ccaab6835245f2979af4bb7dd2b6b90775',1,'2027-01-02 16:21:40.000000','Mira','',20,30,35,15,20,1,1);
INSERT INTO "persona_engine_versions" VALUES('b660ea361904c6e0b9c9f120141e8ab671e3dc650ade8b20d5e8e3fc0d3edca5',1,'2027-01-02 16:21:40.000000','Nia','',20,30,35,15,20,0,1);
INSERT INTO "persona_engine_versions" VALUES('3c38aafb0579dafe18bb584dce2786ccaab6835245f2979af4bb7dd2b6b90775',2,'2027-01-02 16:21:40.000000','Mira','',1,30,35,15,20,1,1);
INSERT INTO "persona_engine_versions" VALUES('2752b88686847fa5c86f47b94ce652b7b3f22a91c37617d451a4db9afa431450',1,'2027-01-02 16:21:40.000000','Zoë','Kept from visitors.',20,30,35,15,20,0,0);
CREATE UNIQUE INDEX persona_engine_by_name ON persona_engine_personas (name_key);
CREATE INDEX persona_engine_by_default ON persona_engine_personas (is_public, is_default DESC, id);
COMMIT;
