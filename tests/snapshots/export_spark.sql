-- Naive Bayes for "play": model "model", revision 1, from 14 rows.
-- Written for spark by nbsql. It holds values from training.
with nbsql_read_rows as (
    -- A row of the source, with just the model's columns.
    select
        struct(nbsql_table.*) as nbsql_source,
        collate(case when startswith(typeof(nbsql_table.`outlook`), 'decimal') then regexp_replace(case when not typeof(nbsql_table.`outlook`) rlike '^(float|double|decimal)' then string(nbsql_table.`outlook`) when double(string(nbsql_table.`outlook`)) % 1 = 0 and abs(double(string(nbsql_table.`outlook`))) < 1e15 then string(bigint(double(string(nbsql_table.`outlook`)))) else nullif(string(nbsql_table.`outlook`), 'NaN') end, r'^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1') else coalesce(case when typeof(nbsql_table.`outlook`) = 'timestamp' then regexp_replace(get_json_object(to_json(array(nbsql_table.`outlook`), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')), '$[0]'), '[.]?0*$', '') || '+00' end, case when not typeof(nbsql_table.`outlook`) rlike '^(float|double|decimal)' then string(nbsql_table.`outlook`) when double(string(nbsql_table.`outlook`)) % 1 = 0 and abs(double(string(nbsql_table.`outlook`))) < 1e15 then string(bigint(double(string(nbsql_table.`outlook`)))) else nullif(string(nbsql_table.`outlook`), 'NaN') end) end, 'UTF8_BINARY') as nbsql_value_outlook,
        collate(case when startswith(typeof(nbsql_table.`temperature`), 'decimal') then regexp_replace(case when not typeof(nbsql_table.`temperature`) rlike '^(float|double|decimal)' then string(nbsql_table.`temperature`) when double(string(nbsql_table.`temperature`)) % 1 = 0 and abs(double(string(nbsql_table.`temperature`))) < 1e15 then string(bigint(double(string(nbsql_table.`temperature`)))) else nullif(string(nbsql_table.`temperature`), 'NaN') end, r'^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1') else coalesce(case when typeof(nbsql_table.`temperature`) = 'timestamp' then regexp_replace(get_json_object(to_json(array(nbsql_table.`temperature`), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')), '$[0]'), '[.]?0*$', '') || '+00' end, case when not typeof(nbsql_table.`temperature`) rlike '^(float|double|decimal)' then string(nbsql_table.`temperature`) when double(string(nbsql_table.`temperature`)) % 1 = 0 and abs(double(string(nbsql_table.`temperature`))) < 1e15 then string(bigint(double(string(nbsql_table.`temperature`)))) else nullif(string(nbsql_table.`temperature`), 'NaN') end) end, 'UTF8_BINARY') as nbsql_value_temperature,
        collate(case when startswith(typeof(nbsql_table.`humidity`), 'decimal') then regexp_replace(case when not typeof(nbsql_table.`humidity`) rlike '^(float|double|decimal)' then string(nbsql_table.`humidity`) when double(string(nbsql_table.`humidity`)) % 1 = 0 and abs(double(string(nbsql_table.`humidity`))) < 1e15 then string(bigint(double(string(nbsql_table.`humidity`)))) else nullif(string(nbsql_table.`humidity`), 'NaN') end, r'^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1') else coalesce(case when typeof(nbsql_table.`humidity`) = 'timestamp' then regexp_replace(get_json_object(to_json(array(nbsql_table.`humidity`), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')), '$[0]'), '[.]?0*$', '') || '+00' end, case when not typeof(nbsql_table.`humidity`) rlike '^(float|double|decimal)' then string(nbsql_table.`humidity`) when double(string(nbsql_table.`humidity`)) % 1 = 0 and abs(double(string(nbsql_table.`humidity`))) < 1e15 then string(bigint(double(string(nbsql_table.`humidity`)))) else nullif(string(nbsql_table.`humidity`), 'NaN') end) end, 'UTF8_BINARY') as nbsql_value_humidity,
        collate(case when startswith(typeof(nbsql_table.`windy`), 'decimal') then regexp_replace(case when not typeof(nbsql_table.`windy`) rlike '^(float|double|decimal)' then string(nbsql_table.`windy`) when double(string(nbsql_table.`windy`)) % 1 = 0 and abs(double(string(nbsql_table.`windy`))) < 1e15 then string(bigint(double(string(nbsql_table.`windy`)))) else nullif(string(nbsql_table.`windy`), 'NaN') end, r'^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1') else coalesce(case when typeof(nbsql_table.`windy`) = 'timestamp' then regexp_replace(get_json_object(to_json(array(nbsql_table.`windy`), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')), '$[0]'), '[.]?0*$', '') || '+00' end, case when not typeof(nbsql_table.`windy`) rlike '^(float|double|decimal)' then string(nbsql_table.`windy`) when double(string(nbsql_table.`windy`)) % 1 = 0 and abs(double(string(nbsql_table.`windy`))) < 1e15 then string(bigint(double(string(nbsql_table.`windy`)))) else nullif(string(nbsql_table.`windy`), 'NaN') end) end, 'UTF8_BINARY') as nbsql_value_windy
    from `days` as nbsql_table
),

nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        transform(array(nbsql_value_outlook, nbsql_value_temperature, nbsql_value_humidity, nbsql_value_windy), nbsql_level -> case when regexp_like(nbsql_level, regexp_replace('^([A-Za-z]([ -~]*[!-~])?|[0-9]+)$', r'[$](?=[|)]|\z)', r'\\z')) then lower(nbsql_level) else nullif(collate(transform(array(transform(array(regexp_replace(regexp_replace(btrim(nbsql_level, ' \t\r\n  　'), r'^[+]([0-9][0-9.]*)\z', '$1'), r'^(-?[0-9]+)[.]0+\z', '$1')), nbsql_text -> case when nbsql_text rlike '[̸़̧̨̛̣̤̥̦̭̮̰̱ٕ̀́̂̃̄̆̇̈̉̊̋̌̏̑̓̔͂ٓٔͅাৗାୖୗாௗౖೂೕೖാൗ්ාෟီᬵ𑂺゙゚𑄧𑌾𑍗𑒰𑒺𑒽𑖯𑤰]' then aggregate(regexp_extract_all(nbsql_text, '[̸़̧̨̛̣̤̥̦̭̮̰̱ٕ̀́̂̃̄̆̇̈̉̊̋̌̏̑̓̔͂ٓٔͅাৗାୖୗாௗౖೂೕೖാൗ්ාෟီᬵ𑂺゙゚𑄧𑌾𑍗𑒰𑒺𑒽𑖯𑤰]|[^̸़̧̨̛̣̤̥̦̭̮̰̱ٕ̀́̂̃̄̆̇̈̉̊̋̌̏̑̓̔͂ٓٔͅাৗାୖୗாௗౖೂೕೖാൗ්ාෟီᬵ𑂺゙゚𑄧𑌾𑍗𑒰𑒺𑒽𑖯𑤰]+', 0), '', (nbsql_done, nbsql_next) -> coalesce(left(nbsql_done, length(nbsql_done) - 1) || nullif(left(substring_index(' ÀÀ ÁÁ ÂÂ ÃÃ ÄÄ ÅÅ ÇÇ ÈÈ ÉÉ ÊÊ ËË ÌÌ ÍÍ ÎÎ ÏÏ ÑÑ ÒÒ ÓÓ ÔÔ ÕÕ ÖÖ ÙÙ ÚÚ ÛÛ ÜÜ ÝÝ àà áá ââ ãã ää åå çç èè éé êê ëë ìì íí îî ïï ññ òò óó ôô õõ öö ùù úú ûû üü ýý ÿÿ ĀĀ āā ĂĂ ăă ĄĄ ąą ĆĆ ćć ĈĈ ĉĉ ĊĊ ċċ ČČ čč ĎĎ ďď ĒĒ ēē ĔĔ ĕĕ ĖĖ ėė ĘĘ ęę ĚĚ ěě ĜĜ ĝĝ ĞĞ ğğ ĠĠ ġġ ĢĢ ģģ ĤĤ ĥĥ ĨĨ ĩĩ ĪĪ īī ĬĬ ĭĭ ĮĮ įį İİ ĴĴ ĵĵ ĶĶ ķķ ĹĹ ĺĺ ĻĻ ļļ ĽĽ ľľ ŃŃ ńń ŅŅ ņņ ŇŇ ňň ŌŌ ōō ŎŎ ŏŏ ŐŐ őő ŔŔ ŕŕ ŖŖ ŗŗ ŘŘ řř ŚŚ śś ŜŜ ŝŝ ŞŞ şş ŠŠ šš ŢŢ ţţ ŤŤ ťť ŨŨ ũũ ŪŪ ūū ŬŬ ŭŭ ŮŮ ůů ŰŰ űű ŲŲ ųų ŴŴ ŵŵ ŶŶ ŷŷ ŸŸ ŹŹ źź ŻŻ żż ŽŽ žž ƠƠ ơơ ƯƯ ưư ǍǍ ǎǎ ǏǏ ǐǐ ǑǑ ǒǒ ǓǓ ǔǔ ǕǕ ǖǖ ǗǗ ǘǘ ǙǙ ǚǚ ǛǛ ǜǜ ǞǞ ǟǟ ǠǠ ǡǡ ǢǢ ǣǣ ǦǦ ǧǧ ǨǨ ǩǩ ǪǪ ǫǫ ǬǬ ǭǭ ǮǮ ǯǯ ǰǰ ǴǴ ǵǵ ǸǸ ǹǹ ǺǺ ǻǻ ǼǼ ǽǽ ǾǾ ǿǿ ȀȀ ȁȁ ȂȂ ȃȃ ȄȄ ȅȅ ȆȆ ȇȇ ȈȈ ȉȉ ȊȊ ȋȋ ȌȌ ȍȍ ȎȎ ȏȏ ȐȐ ȑȑ ȒȒ ȓȓ ȔȔ ȕȕ ȖȖ ȗȗ ȘȘ șș ȚȚ țț ȞȞ ȟȟ ȦȦ ȧȧ ȨȨ ȩȩ ȪȪ ȫȫ ȬȬ ȭȭ ȮȮ ȯȯ ȰȰ ȱȱ ȲȲ ȳȳ ΅΅ ΆΆ ΈΈ ΉΉ ΊΊ ΌΌ ΎΎ ΏΏ ΐΐ ΪΪ ΫΫ άά έέ ήή ίί ΰΰ ϊϊ ϋϋ όό ύύ ώώ ϓϓ ϔϔ ЀЀ ЁЁ ЃЃ ЇЇ ЌЌ ЍЍ ЎЎ ЙЙ йй ѐѐ ёё ѓѓ її ќќ ѝѝ ўў ѶѶ ѷѷ ӁӁ ӂӂ ӐӐ ӑӑ ӒӒ ӓӓ ӖӖ ӗӗ ӚӚ ӛӛ ӜӜ ӝӝ ӞӞ ӟӟ ӢӢ ӣӣ ӤӤ ӥӥ ӦӦ ӧӧ ӪӪ ӫӫ ӬӬ ӭӭ ӮӮ ӯӯ ӰӰ ӱӱ ӲӲ ӳӳ ӴӴ ӵӵ ӸӸ ӹӹ آآ أأ ؤؤ إإ ئئ ۀۀ ۂۂ ۓۓ ऩऩ ऱऱ ऴऴ োো ৌৌ ୈୈ ୋୋ ୌୌ ஔஔ ொொ ோோ ௌௌ ైై ೀೀ ೇೇ ೈೈ ೊೊ ೋೋ ൊൊ ോോ ൌൌ ේේ ොො ෝෝ ෞෞ ဦဦ ᬆᬆ ᬈᬈ ᬊᬊ ᬌᬌ ᬎᬎ ᬒᬒ ᬻᬻ ᬽᬽ ᭀᭀ ᭁᭁ ᭃᭃ ḀḀ ḁḁ ḂḂ ḃḃ ḄḄ ḅḅ ḆḆ ḇḇ ḈḈ ḉḉ ḊḊ ḋḋ ḌḌ ḍḍ ḎḎ ḏḏ ḐḐ ḑḑ ḒḒ ḓḓ ḔḔ ḕḕ ḖḖ ḗḗ ḘḘ ḙḙ ḚḚ ḛḛ ḜḜ ḝḝ ḞḞ ḟḟ ḠḠ ḡḡ ḢḢ ḣḣ ḤḤ ḥḥ ḦḦ ḧḧ ḨḨ ḩḩ ḪḪ ḫḫ ḬḬ ḭḭ ḮḮ ḯḯ ḰḰ ḱḱ ḲḲ ḳḳ ḴḴ ḵḵ ḶḶ ḷḷ ḸḸ ḹḹ ḺḺ ḻḻ ḼḼ ḽḽ ḾḾ ḿḿ ṀṀ ṁṁ ṂṂ ṃṃ ṄṄ ṅṅ ṆṆ ṇṇ ṈṈ ṉṉ ṊṊ ṋṋ ṌṌ ṍṍ ṎṎ ṏṏ ṐṐ ṑṑ ṒṒ ṓṓ ṔṔ ṕṕ ṖṖ ṗṗ ṘṘ ṙṙ ṚṚ ṛṛ ṜṜ ṝṝ ṞṞ ṟṟ ṠṠ ṡṡ ṢṢ ṣṣ ṤṤ ṥṥ ṦṦ ṧṧ ṨṨ ṩṩ ṪṪ ṫṫ ṬṬ ṭṭ ṮṮ ṯṯ ṰṰ ṱṱ ṲṲ ṳṳ ṴṴ ṵṵ ṶṶ ṷṷ ṸṸ ṹṹ ṺṺ ṻṻ ṼṼ ṽṽ ṾṾ ṿṿ ẀẀ ẁẁ ẂẂ ẃẃ ẄẄ ẅẅ ẆẆ ẇẇ ẈẈ ẉẉ ẊẊ ẋẋ ẌẌ ẍẍ ẎẎ ẏẏ ẐẐ ẑẑ ẒẒ ẓẓ ẔẔ ẕẕ ẖẖ ẗẗ ẘẘ ẙẙ ẛẛ ẠẠ ạạ ẢẢ ảả ẤẤ ấấ ẦẦ ầầ ẨẨ ẩẩ ẪẪ ẫẫ ẬẬ ậậ ẮẮ ắắ ẰẰ ằằ ẲẲ ẳẳ ẴẴ ẵẵ ẶẶ ặặ ẸẸ ẹẹ ẺẺ ẻẻ ẼẼ ẽẽ ẾẾ ếế ỀỀ ềề ỂỂ ểể ỄỄ ễễ ỆỆ ệệ ỈỈ ỉỉ ỊỊ ịị ỌỌ ọọ ỎỎ ỏỏ ỐỐ ốố ỒỒ ồồ ỔỔ ổổ ỖỖ ỗỗ ỘỘ ộộ ỚỚ ớớ ỜỜ ờờ ỞỞ ởở ỠỠ ỡỡ ỢỢ ợợ ỤỤ ụụ ỦỦ ủủ ỨỨ ứứ ỪỪ ừừ ỬỬ ửử ỮỮ ữữ ỰỰ ựự ỲỲ ỳỳ ỴỴ ỵỵ ỶỶ ỷỷ ỸỸ ỹỹ ἀἀ ἁἁ ἂἂ ἃἃ ἄἄ ἅἅ ἆἆ ἇἇ ἈἈ ἉἉ ἊἊ ἋἋ ἌἌ ἍἍ ἎἎ ἏἏ ἐἐ ἑἑ ἒἒ ἓἓ ἔἔ ἕἕ ἘἘ ἙἙ ἚἚ ἛἛ ἜἜ ἝἝ ἠἠ ἡἡ ἢἢ ἣἣ ἤἤ ἥἥ ἦἦ ἧἧ ἨἨ ἩἩ ἪἪ ἫἫ ἬἬ ἭἭ ἮἮ ἯἯ ἰἰ ἱἱ ἲἲ ἳἳ ἴἴ ἵἵ ἶἶ ἷἷ ἸἸ ἹἹ ἺἺ ἻἻ ἼἼ ἽἽ ἾἾ ἿἿ ὀὀ ὁὁ ὂὂ ὃὃ ὄὄ ὅὅ ὈὈ ὉὉ ὊὊ ὋὋ ὌὌ ὍὍ ὐὐ ὑὑ ὒὒ ὓὓ ὔὔ ὕὕ ὖὖ ὗὗ ὙὙ ὛὛ ὝὝ ὟὟ ὠὠ ὡὡ ὢὢ ὣὣ ὤὤ ὥὥ ὦὦ ὧὧ ὨὨ ὩὩ ὪὪ ὫὫ ὬὬ ὭὭ ὮὮ ὯὯ ὰὰ ὲὲ ὴὴ ὶὶ ὸὸ ὺὺ ὼὼ ᾀᾀ ᾁᾁ ᾂᾂ ᾃᾃ ᾄᾄ ᾅᾅ ᾆᾆ ᾇᾇ ᾈᾈ ᾉᾉ ᾊᾊ ᾋᾋ ᾌᾌ ᾍᾍ ᾎᾎ ᾏᾏ ᾐᾐ ᾑᾑ ᾒᾒ ᾓᾓ ᾔᾔ ᾕᾕ ᾖᾖ ᾗᾗ ᾘᾘ ᾙᾙ ᾚᾚ ᾛᾛ ᾜᾜ ᾝᾝ ᾞᾞ ᾟᾟ ᾠᾠ ᾡᾡ ᾢᾢ ᾣᾣ ᾤᾤ ᾥᾥ ᾦᾦ ᾧᾧ ᾨᾨ ᾩᾩ ᾪᾪ ᾫᾫ ᾬᾬ ᾭᾭ ᾮᾮ ᾯᾯ ᾰᾰ ᾱᾱ ᾲᾲ ᾳᾳ ᾴᾴ ᾶᾶ ᾷᾷ ᾸᾸ ᾹᾹ ᾺᾺ ᾼᾼ ῁῁ ῂῂ ῃῃ ῄῄ ῆῆ ῇῇ ῈῈ ῊῊ ῌῌ ῍῍ ῎῎ ῏῏ ῐῐ ῑῑ ῒῒ ῖῖ ῗῗ ῘῘ ῙῙ ῚῚ ῝῝ ῞῞ ῟῟ ῠῠ ῡῡ ῢῢ ῤῤ ῥῥ ῦῦ ῧῧ ῨῨ ῩῩ ῪῪ ῬῬ ῭῭ ῲῲ ῳῳ ῴῴ ῶῶ ῷῷ ῸῸ ῺῺ ῼῼ ↚↚ ↛↛ ↮↮ ⇍⇍ ⇎⇎ ⇏⇏ ∄∄ ∉∉ ∌∌ ∤∤ ∦∦ ≁≁ ≄≄ ≇≇ ≉≉ ≠≠ ≢≢ ≭≭ ≮≮ ≯≯ ≰≰ ≱≱ ≴≴ ≵≵ ≸≸ ≹≹ ⊀⊀ ⊁⊁ ⊄⊄ ⊅⊅ ⊈⊈ ⊉⊉ ⊬⊬ ⊭⊭ ⊮⊮ ⊯⊯ ⋠⋠ ⋡⋡ ⋢⋢ ⋣⋣ ⋪⋪ ⋫⋫ ⋬⋬ ⋭⋭ がが ぎぎ ぐぐ げげ ごご ざざ じじ ずず ぜぜ ぞぞ だだ ぢぢ づづ でで どど ばば ぱぱ びび ぴぴ ぶぶ ぷぷ べべ ぺぺ ぼぼ ぽぽ ゔゔ ゞゞ ガガ ギギ ググ ゲゲ ゴゴ ザザ ジジ ズズ ゼゼ ゾゾ ダダ ヂヂ ヅヅ デデ ドド ババ パパ ビビ ピピ ブブ ププ ベベ ペペ ボボ ポポ ヴヴ ヷヷ ヸヸ ヹヹ ヺヺ ヾヾ 𑂚𑂚 𑂜𑂜 𑂫𑂫 𑄮𑄮 𑄯𑄯 𑍋𑍋 𑍌𑍌 𑒻𑒻 𑒼𑒼 𑒾𑒾 𑖺𑖺 𑖻𑖻 𑤸𑤸', ' ' || right(' ' || nbsql_done, 1) || nbsql_next, -1), 1), ' '), nbsql_done || nbsql_next)) else nbsql_text end)[0]), nbsql_text -> case when nbsql_text rlike '^[ -~]{0,64}$' then translate(nbsql_text, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz') else replace(replace(lower(replace(nbsql_text, 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss') end)[0], 'UTF8_BINARY'), '') end) as nbsql_keys,
        each_row.*
    from nbsql_read_rows as each_row
),

nbsql_wide_weights_outlook (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('overcast', (-2.079441541679e0), (-0.875468737353e0)),
        ('rain', (-0.980829253011e0), (-1.098612288668e0)),
        ('sunny', (-0.693147180559e0), (-1.386294361119e0))
),

nbsql_wide_weights_temperature (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('cool', (-1.386294361119e0), (-1.098612288668e0)),
        ('hot', (-0.980829253011e0), (-1.386294361119e0)),
        ('mild', (-0.980829253011e0), (-0.875468737353e0))
),

nbsql_wide_weights_humidity (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('high', (-0.336472236621e0), (-1.011600911678e0)),
        ('normal', (-1.252762968495e0), (-0.451985123743e0))
),

nbsql_wide_weights_windy (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('false', (-0.847297860387e0), (-0.451985123743e0)),
        ('no', (-0.847297860387e0), (-0.451985123743e0)),
        ('true', (-0.559615787935e0), (-1.011600911678e0)),
        ('yes', (-0.559615787935e0), (-1.011600911678e0))
),

nbsql_wide_scores as (
    -- The row, and for each class ln P(class) + Σ ln P(value | class). A missing or unseen value adds 0.
    select /*+ broadcast(weights_outlook, weights_temperature, weights_humidity, weights_windy) */
        nbsql_source,
        (-1.029619417181e0) + (coalesce(weights_outlook.nbsql_for_no, 0)
            + coalesce(weights_temperature.nbsql_for_no, 0)
            + coalesce(weights_humidity.nbsql_for_no, 0)
            + coalesce(weights_windy.nbsql_for_no, 0)) as nbsql_score_no,
        (-0.441832752279e0) + (coalesce(weights_outlook.nbsql_for_yes, 0)
            + coalesce(weights_temperature.nbsql_for_yes, 0)
            + coalesce(weights_humidity.nbsql_for_yes, 0)
            + coalesce(weights_windy.nbsql_for_yes, 0)) as nbsql_score_yes
    from nbsql_wide_keys as keyed
    left join nbsql_wide_weights_outlook as weights_outlook on weights_outlook.level = element_at(nbsql_keys, 1)
    left join nbsql_wide_weights_temperature as weights_temperature on weights_temperature.level = element_at(nbsql_keys, 2)
    left join nbsql_wide_weights_humidity as weights_humidity on weights_humidity.level = element_at(nbsql_keys, 3)
    left join nbsql_wide_weights_windy as weights_windy on weights_windy.level = element_at(nbsql_keys, 4)
),

nbsql_wide_posterior as (
    -- The row, and P(class | row) for each class, as in score/posterior.
    with best as (
        select greatest(nbsql_score_no, nbsql_score_yes) as nbsql_best, scores.*
        from nbsql_wide_scores as scores
    ),

    shares as (
        select
            nbsql_source,
            exp(nbsql_score_no - nbsql_best) as nbsql_share_no,
            exp(nbsql_score_yes - nbsql_best) as nbsql_share_yes
        from best
    ),

    totals as (
        select (nbsql_share_no + nbsql_share_yes) as nbsql_total, shares.* from shares
    )

    select
        nbsql_source,
        nbsql_share_no / nbsql_total as nbsql_p_no,
        nbsql_share_yes / nbsql_total as nbsql_p_yes,
        1.0e0 / nbsql_total as nbsql_highest
    from totals
),

nbsql_score_scored as (
    -- The row, with its prediction: the first class of highest utility, as in score/choice.
    select
        case
            when nbsql_p_no >= nbsql_highest - 1e-11 then 'no'
            when nbsql_p_yes >= nbsql_highest - 1e-11 then 'yes'
        end as nbsql_prediction,
        nbsql_source, nbsql_p_no, nbsql_p_yes, nbsql_highest as nbsql_probability
    from nbsql_wide_posterior as posterior
)

-- The table's columns, then the results.
select
    nbsql_source.*, nbsql_prediction as `prediction`, nbsql_probability as `probability`,
    nbsql_p_no as `p_no`, nbsql_p_yes as `p_yes`
from nbsql_score_scored as scored
