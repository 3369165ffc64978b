"""Files in the forms that Moodle's and Canvas's source code writes. No live platform made them."""

WORKSHEET = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
    '"Grade can be changed","Last modified (submission)","Online text","Last modified (grade)",'
    '"Feedback comments"\n'
    '"Participant 81","Zoë Müller",zoe@example.org,"Submitted for grading - 2 hours late",,100.00,'
    'Yes,"Monday, 4 January 2027, 9:10 AM","<p>Two ""lines"",\nof text</p>",-,\n'
    '"Participant 82","Li Wei",li@example.org,Submitted,,100.00,Yes,-,,-,"Good, so far"\n'
    '"Participant 83","Sam O\'Neil",o\'neil@example.org,"No submission",,100.00,Yes,-,,-,\n'
)
GERMAN_WORKSHEET = (
    '\ufeffID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,'
    '"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)",'
    '"Feedback als Kommentar"\n'
    'Teilnehmer/in81,"Zoë Müller",zoe@example.org,"Zur Bewertung abgegeben",,"20,00",Ja,'
    '"Montag, 4. Januar 2027, 09:10",-,\n'
    'Teilnehmer/in82,"Li Wei",li@example.org,"Zur Bewertung abgegeben",,"20,00",Ja,-,-,\n'
    'Teilnehmer/in83,"Sam O\'Neil",o\'neil@example.org,"Keine Abgabe",,"20,00",Ja,-,-,\n'
)
SPANISH_WORKSHEET = (
    '\ufeffIdentificador,"Nombre completo","Dirección de correo",Estado,Calificación,'
    '"Calificación máxima","Última modificación (calificación)"\n'
    'Participante81,"Zoë Müller",zoe@example.org,Enviado,,"10,00",-\n'
    'Participante82,"Li Wei",li@example.org,Enviado,,"10,00",-\n'
    'Participante83,"Sam O\'Neil",o\'neil@example.org,"Sin entrega",,"10,00",-\n'
)
PARTICIPANTS = (
    '\ufeff"First name","Last name","Email address",Groups\n'
    "Zoë,Müller,zoe@example.org,\"A, B\"\nLi,Wei,li@example.org,\nSam,O'Neil,o'neil@example.org,A\n"
)
FRENCH_PARTICIPANTS = PARTICIPANTS.replace(
    '"First name","Last name","Email address",Groups', 'Prénom,Nom,"Adresse de courriel",Groupes'
)
GRADE_EXPORT = (
    '"First name","Last name","ID number",Institution,Department,"Email address",'
    '"Assignment: Homework 1 (Real)","Assignment: Homework 2 (Real)","Course total (Real)",'
    '"Last downloaded from this course"\n'
    "Zoë,Müller,007,,,zoe@example.org,55.00,-,55.00,1799000000\n"
    "Li,Wei,,,,li@example.org,-,-,-,1799000000\n"
    "Sam,O'Neil,,,,o'neil@example.org,-,-,-,1799000000\n"
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (2),Homework 2 (502),Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,10.00,50.00,(read only)\n"
    '"Müller, Zoë",81,007,zm7,AGR 101,9.50,,95.00\n'
    '"Wei, Li",82,,lw2,AGR 101,EX,,\n'
    '"O\'Neil, Sam",83,009,so9,AGR 101,,,\n'
    '"Student, Test",99,,4c96f8dbf95063694a3d07b5f26dd8587cba9abb,AGR 101,,,\n'
)
GERMAN_CANVAS = (
    "\ufeffLastName;FirstName;ID;SIS Login ID;Section;Homework 2 (502);Current Score\r\n"
    "    Points Possible;;;;;50,00;(schreibgeschützt)\r\n"
    "Müller;Zoë;81;zm7;AGR 101;;95,00\r\n"
    "Wei;Li;82;lw2;AGR 101;;\r\n"
    "O'Neil;Sam;83;so9;AGR 101;;\r\n"
    "Testteilnehmer;;99;4c96f8dbf95063694a3d07b5f26dd8587cba9abb;AGR 101;;\r\n"
)
