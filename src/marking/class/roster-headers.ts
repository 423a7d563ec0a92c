// What the headers of a class list mean, in the languages and exports that lecturers have.
import { wordsInName } from "./student";

/** Each is a list of whole headers, once the words for "student" and "of" are taken out. */
const HEADERS = {
  name:
    "name, names, nom, noms, nombre, nombres, nome, nomes, naam, namn, navn, nimi, nafn, nama, nume, numele, név, " +
    "ime, isim, ονοματεπώνυμο, όνομα, име, الاسم, اسم, שם, नाम, نام, ชื่อ, 名前, 名字, 이름, jina",
  fullName:
    "full name, fullname, display name, sortable name, complete name, name in full, name and surname, name surname, " +
    "surname name, first and last name, last name first name, last first, surname first name, surname and initials, " +
    "nom complet, nom et prénom, nom prénom, prénom nom, prénom et nom, nom et prénoms, nombre completo, " +
    "apellidos y nombre, apellidos y nombres, apellido y nombre, apellidos nombre, nombre y apellidos, " +
    "nombre y apellido, nombres y apellidos, nome completo, cognome e nome, nome e cognome, nominativo, " +
    "vollständiger name, name vorname, nachname vorname, vor und nachname, volledige naam, fullständigt namn, " +
    "fullt navn, fulde navn, koko nimi, imię i nazwisko, nazwisko i imię, jméno a příjmení, příjmení a jméno, " +
    "nume și prenume, teljes név, ad soyad, adı soyadı, nama lengkap, họ và tên, họ tên, фио, ф и о, піб, " +
    "фамилия имя отчество, полное имя, الاسم الكامل, שם מלא, 姓名, 学生姓名, 學生姓名, 氏名, 学生氏名, 성명, ชื่อ สกุล",
  given:
    "first name, first names, firstname, first, given name, given names, givenname, forename, forenames, fname, " +
    "christian name, prénom, prénoms, vorname, vornamen, primeiro nome, primer nombre, voornaam, roepnaam, förnamn, " +
    "fornavn, etunimi, imię, imiona, jméno, křestní jméno, meno, prenume, keresztnév, utónév, ad, adı, nama depan, " +
    "tên, имя, імя, الاسم الأول, שם פרטי, 名",
  middle: "middle name, middle names, middle, other names, tussenvoegsel, segundo nombre, отчество",
  family:
    "last name, lastname, last, surname, surnames, family name, familyname, lname, nom famille, nachname, " +
    "familienname, apellido, apellidos, apellido paterno, apellido materno, primer apellido, segundo apellido, " +
    "sobrenome, apelido, último nome, cognome, cognoms, achternaam, efternamn, etternavn, efternavn, sukunimi, " +
    "nazwisko, příjmení, priezvisko, prezime, priimek, vezetéknév, soyad, soyadı, soyisim, nama belakang, họ, " +
    "фамилия, прізвище, επώνυμο, اسم العائلة, שם משפחה, 姓, 姓氏, 성",
  id:
    "id, id number, id no, idnumber, studentid, sid, uid, uin, sis user id, sis id, org defined id, orgdefinedid, " +
    "emplid, campus id, university id, banner id, identifier, roll, roll no, roll number, rollno, reg no, regno, " +
    "registration, registration no, registration number, matric, matric no, matric number, matriculation number, " +
    "enrollment no, enrolment no, enrollment number, enrolment number, admission no, admission number, index number, " +
    "index no, exam number, matricule, numéro didentification, ine, matrikelnummer, matrikelnr, matrikel nr, " +
    "matr nr, matrikel, id nummer, matrícula, número matrícula, número id, número identificação, dni, nia, legajo, " +
    "carnet, rut, ra, codice identificativo, matricola, studentnummer, studentnr, studienummer, opiskelijanumero, " +
    "nr albumu, numer albumu, nr indeksu, numer indeksu, učo, neptun kód, nim, npm, mssv, mã sv, " +
    "номер зачетки, индивидуальный номер, الرقم الجامعي, תז, 学号, 學號, 学籍番号, 学生番号, 학번",
  /** A student's ID if it is called one, as in "Student number", or if it does not just count the rows. */
  number: "no, nr, n, num, number, numéro, nummer, code, código, lp, stt, sıra, α α, 序号, 番号, 번호, رقم",
  rowNumber: "s no, sno, s n, sn, sl no, sr no, serial no, serial number, row, lfd nr, no п п, п п",
  email:
    "email, e mail, mail, emails, email address, e mail address, email id, mail id, courriel, adresse courriel, " +
    "adresse e mail, adresse mail, mél, e mail adresse, correo, correo electrónico, dirección correo, " +
    "endereço email, endereço e mail, indirizzo email, e mailadres, e post, e postadress, sähköposti, e posta, " +
    "почта, адрес электронной почты, البريد الإلكتروني, 邮箱, 电子邮件, メール, メールアドレス, 이메일",
  username:
    "username, user name, user id, userid, user, login, login id, sis login id, netid, net id, identifiant, " +
    "nom dutilisateur, benutzername, anmeldename, usuario, nombre usuario, nome usuário, nome utente, " +
    "gebruikersnaam, användarnamn, логин, 用户名, ユーザ名",
  section:
    "section, sections, group, groups, class, groupe, classe, gruppe, klasse, grupo, turma, gruppo, groep, klas, " +
    "grupp, grupa, группа, 班级, クラス",
  role: "role, roles, rolle, rollen, rol, ruolo, papel",
} as const;

/** `student` is a header such as "Student" or "Élève", over names or over IDs. */
export type HeaderKind = keyof typeof HEADERS | "student";

const wordSet = (words: string): Set<string> => new Set(wordsInName(words));

const STUDENT_WORDS = wordSet(
  "student students learner learners pupil pupils candidate candidates participant participants trainee attendee " +
    "étudiant étudiants étudiante létudiant détudiant élève élèves lélève apprenant studierende studierender " +
    "studentin schüler teilnehmer estudiante estudiantes alumno alumnos alumna aluno alunos estudante studente " +
    "studenti studenten leerling elev opiskelija öğrenci mahasiswa siswa студент студента студенты ученик " +
    "الطالب 学生 學生 학생",
);
const FILLER_WORDS = wordSet("of the de del du do da des der dello legal official preferred primary");

const KINDS = new Map(
  Object.entries(HEADERS).flatMap(([kind, headers]) =>
    headers.split(", ").map((header) => [wordsInName(header).join(""), kind as HeaderKind] as const),
  ),
);

/** Only a whole header counts, so "Course Name" and "Tutor Name" are nobody's name. */
export function headerKind(header: string): HeaderKind | undefined {
  // "StudentName" is two words, "Apellido(s)" is one, and a note in brackets is none.
  const spaced = header.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/(?<=\S\s*)\(.*\)/, "");
  const words = wordsInName(spaced.replace(/#\s*$/, " number")).filter((word) => !FILLER_WORDS.has(word));
  const rest = words.filter((word) => !STUDENT_WORDS.has(word)).join("");
  const isOfStudent = words.some((word) => STUDENT_WORDS.has(word));
  if (rest === "") return isOfStudent ? "student" : undefined;
  const joinedTo = [...STUDENT_WORDS].find((word) => rest.startsWith(word) && KINDS.has(rest.slice(word.length)));
  const kind = KINDS.get(rest) ?? (joinedTo === undefined ? undefined : KINDS.get(rest.slice(joinedTo.length)));
  return kind === "number" && (isOfStudent || joinedTo) ? "id" : kind;
}

const TITLE_WORDS = wordSet("class course list roster register term semester week group liste lista klasse classe");

/** Whether a lone line above a list that has no header names the list, and not a student. */
export function isTitle(text: string): boolean {
  const words = wordsInName(text);
  const isTitleWord = (word: string): boolean => TITLE_WORDS.has(word) || STUDENT_WORDS.has(word);
  // One such word may be a surname, so it takes a number or a second one as well.
  const count = words.filter(isTitleWord).length;
  const hasNumber = /\d/.test(text) && words.some((word) => TITLE_WORDS.has(word));
  return text.endsWith(":") || hasNumber || count >= Math.min(2, words.length);
}
