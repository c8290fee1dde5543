# The simulator's language. A list holds templates; a plain text holds words, the commoner ones first.
# In a template, {x} is one of x, or a value that the code supplies; {x:.3} adds a space and one of x three times in ten.
# Words joined by / are synonyms. In a plain text, _ stands for a space.

# Invented words are a start, a middle and an end.
start: >-
  bal bren cal cor dal dren el fal fen gal gren hal hol il jor kal kel kor lam lor mal mir nal nor ol or pel quil ral
  ren sal sel tal tor ul val ven wen yar zel bel brin cav dor esk farn gil harv isk jun krel lun mav nev osk prel
  rav sorn tev urs vor wil yel zan
middle: >-
  a e i o u ada ali ame ano ari avo eda eli emo ena eri eva ido ila imo ine ira ivo oda oli oma oni ore ova ubi ula umo
  uri asta esti ando endi onda anti ento
end: n ra th vik dor na ly sk ro ta mar len ris co by ne lo da rin sa ton va mi ck ric wen dy ss ko ria rd lin
first_name: >-
  Ana Ben Chen Dara Eli Farah Gus Hana Ivo Jun Kira Leo Mara Nils Omar Pia Quinn Rosa Sami Tess Uma Vik Wren Yara Zane
  Ada Bo Cleo Dev Esme Finn Gita Hugo Ines Jai Kofi Lena Milo Nia Otto
person_role: minister mayor senator director professor spokesperson campaigner judge economist inspector
organisation_role: company agency union charity institute regulator
organisation_suffix: Group Council Holdings Institute Union Authority Partners Trust
place_role: town city port district island province
place_suffix: Bay Valley City Heights Harbour Falls

# A story is about one subject of a theme; the theme's other words colour its posts.
themes:
  transport:
    subjects: railway/railroad highway/motorway airport/airfield bridge/viaduct subway/metro ferry/boat tunnel/underpass bus/coach
    words: commuters passengers fares traffic drivers tickets delays timetables roads stations cyclists freight tolls parking journeys
  health:
    subjects: hospital/infirmary vaccine/jab medicine/drug outbreak/epidemic clinic/surgery ambulance/paramedic pharmacy/chemist
    words: patients nurses doctors beds infections symptoms wards treatments prescriptions carers screening queues masks doses
  disaster:
    subjects: flood/deluge wildfire/blaze earthquake/quake storm/hurricane landslide/mudslide drought/heatwave blizzard/snowstorm
    words: evacuations shelters rescuers damage survivors volunteers supplies warnings repairs insurance homes sandbags debris donations
  business:
    subjects: factory/plant merger/takeover wage/salary pension/retirement loan/credit supermarket/grocery export/trade
    words: jobs workers shares investors profits prices customers layoffs markets debts suppliers bonuses savings inflation
  politics:
    subjects: election/ballot tax/levy border/frontier parliament/assembly referendum/plebiscite immigration/migration coalition/alliance
    words: voters polls candidates turnout rallies speeches seats laws protests debates promises lobbyists petitions reforms
  justice:
    subjects: fraud/scam prison/jail bribery/corruption robbery/theft smuggling/trafficking court/tribunal police/constabulary
    words: witnesses lawyers evidence suspects victims charges arrests sentences detectives appeals fines jurors warrants bail
  technology:
    subjects: satellite/orbiter smartphone/handset broadband/internet robot/android battery/accumulator software/app chip/processor
    words: users privacy passwords engineers updates outages hackers servers gadgets patents bugs signals startups data
  environment:
    subjects: pipeline/conduit forest/woodland mine/quarry landfill/dump turbine/windmill reservoir/dam reactor/nuclear
    words: emissions wildlife farmers pollution rivers recycling bills activists crops smog wetlands soil climate fuel
  education:
    subjects: university/college exam/test library/archive tuition/fee nursery/kindergarten scholarship/bursary curriculum/syllabus
    words: students teachers parents grades classrooms graduates lectures textbooks campuses pupils homework degrees lessons
  culture:
    subjects: festival/carnival museum/gallery film/movie stadium/arena theatre/playhouse concert/gig marathon/race
    words: fans artists crowds sponsors critics audiences performers venues tourists rehearsals exhibits reviews posters
verbs: >-
  approves/endorses/backs rejects/refuses/declines delays/postpones/defers announces/unveils/reveals
  investigates/probes/examines cancels/scraps/abandons defends/justifies criticises/slams/condemns signs/seals
  expands/widens/extends cuts/slashes/trims suspends/halts/freezes demands/requests/seeks revises/amends/rewrites
  challenges/disputes/contests resumes/restarts/revives blocks/vetoes/stops promises/pledges/vows leaks/discloses
  praises/hails/applauds funds/finances withdraws/retracts/pulls completes/finishes/concludes proposes/suggests
  doubles/boosts/raises simplifies/streamlines ignores/dismisses publishes/releases negotiates/brokers limits/caps/restricts
matters: >-
  plan/proposal/scheme deal/agreement/pact budget/funding inquiry/investigation report/study ban/prohibition
  contract/tender rules/regulations payout/compensation timetable/schedule aid/relief lawsuit/litigation
  talks/negotiations audit/inspection strategy/policy trial/pilot grant/subsidy deadline/cutoff permit/licence
  forecast/outlook overhaul/shakeup target/goal survey/questionnaire campaign/drive warning/alert summit/conference
  guarantee/warranty programme/initiative settlement/truce taskforce/committee

news_post:
  - "{headline}{extra:.5}{hashtag:.3}{link:.6}"
  - "{flash} {headline}{hashtag:.3}{link:.6}"
  - "{headline}. {comment}{hashtag:.3}{mention:.15}"
  - "{comment} {headline}{extra:.3}{link:.3}{mention:.15}"
  - "{reaction}{hashtag:.35}{mention:.2}"
headline:
  - "{who} {verb} {subject} {matter}{where:.5}"
  - "{who} {verb} {jargon} {matter} for the {subject}"
  - "{who} {verb} {subject} {matter} after {number} complaints about {detail}"
  - "{place}: {who} {verb} {matter} on {detail}"
  - "{who} {verb} the {jargon} {subject} {matter}, says {other}"
  - "{subject} latest: {who} {verb} {matter} as {other} points to {detail}"
  - "{other} reacts as {who} {verb} {adjective} {matter}{where:.4}"
  - "Row over {detail}{where:.5} as {who} {verb} {subject} {matter}"
reaction:
  - "So {who} {verb} the {matter}. What about the {theme_word}? {comment}"
  - "This {subject} {matter} from {who} is {adjective}. {comment}"
  - "Can't believe {who} {verb} it, think of the {detail}{where:.4}"
  - "The {jargon} {matter} is {adjective}, and {other} knows it"
  - "{number} complaints about {detail} and only now a {subject} {matter}? {comment}"
where: ["in {place}", "near {place}", "for {place}"]
extra:
  - "amid fears over {theme_word}"
  - "despite questions on {detail}"
  - "with {number} people affected"
  - "- the {jargon} files"
  - "following a call from {other}"
flash: "BREAKING: Update: Just_in: Report: Live: Video: Confirmed: Exclusive: Analysis:"
comment:
  - "{exclamation}"
  - "{exclamation}"
  - "How {adjective}."
  - "Nobody mentions the {theme_word}."
  - "My {relative} saw this coming."
  - "Read this over {food} {when}."
  - "Sounds like {slang} to me."
exclamation: >-
  Wow. Finally! Not_again. About_time. Unbelievable. Good_news. No_surprise_there. Seriously? Big_if_true.
  What_a_mess. Thoughts? Here_we_go. Well_well. Yikes. Called_it. Long_overdue. Please_share.
adjective: >-
  new huge great bad strange bold grim lovely risky costly brilliant messy weak fair shocking sensible tiny boring
  wild rushed clever clumsy generous vague quirky hopeless modest brave dull tricky
hashtag: ["#{tag}", "#{tag}", "#{tag}", "#{place_word}", "#{theme}", "#news"]
mention: ["@{friend}", "via @{friend}", "cc @{friend}"]
link: ["https://example.org/{code}"]

chatter_post: ["{chatter}{aside:.5}{chatter_tag:.15}{mention:.2}{link:.1}"]
chatter:
  - "{activity} with my {relative} {when}"
  - "Need {food} and a {adjective} {thing} {when}"
  - "Why is my {thing} always so {adjective}"
  - "Best {food} I ever had was in {place}"
  - "My {relative} calls the {thing} a {slang} and I can't stop laughing"
  - "Anyone else {activity} {when}?"
  - "Lost my {thing} while {activity} in {place}"
  - "{who} looks just like my {relative}"
  - "Tired of hearing about {theme_word}, I'm {activity} instead"
  - "New plan: {food}, {food} and no {thing}"
aside: ["lol", "haha", "so {slang}", "- feeling {adjective}", "({slang} mode)", "and then {activity}"]
chatter_tag: ["#{slang}", "#{food}", "#mood", "#weekend"]
activity: >-
  walking cooking reading working shopping running studying cleaning gaming baking swimming painting dancing
  gardening camping singing knitting fishing hiking napping drawing skating packing jogging
relative: friend mum dad sister brother boss neighbour cousin flatmate grandma uncle aunt dog cat
food: coffee pizza tea lunch cake noodles soup toast chocolate curry pancakes salad tacos dumplings rice cheese mango porridge
thing: phone bed laptop car sofa bike jacket wallet umbrella kettle playlist alarm haircut backpack pillow notebook mug lamp
when: today tonight this_morning tomorrow right_now this_weekend again all_day later after_work

# The live occasion is an awards night. A happening is what someone does, and to what.
happenings:
  wins/takes/claims: album/record song/single video/clip newcomer/debut soundtrack/score trophy/prize
  performs/sings/plays: ballad/serenade medley/mashup duet/collaboration anthem/hymn encore/reprise
  drops/fumbles/breaks: microphone/mic envelope/card statuette/figurine guitar/banjo
  forgets/misses/skips: lyrics/verse speech/address cue/entrance chorus/refrain
  announces/reveals/confirms: tour/roadshow retirement/farewell engagement/wedding reunion/comeback
  mocks/teases/roasts: host/presenter judges/jury sponsor/backer orchestra/band
burst_post: ["{cheer:.4} {moment}{crowd:.3}{occasion_tag:.85}{mention:.1}{link:.1}"]
moment:
  - "{who} {verb} the {subject}"
  - "{who} {verb} the {subject}, how {adjective}"
  - "Did you see that? {who} {verb} the {subject}"
  - "{who} {verb} it and {other} looks stunned"
  - "That {subject} from {who} was {adjective}"
  - "{who}!!!"
  - "The {subject}! I am screaming"
crowd_post: ["{cheer:.3} {crowd}{aside:.3}{occasion_tag:.85}{mention:.15}{link:.05}"]
crowd:
  - "watching the show live {when}"
  - "what a {adjective} night"
  - "I love {other} so much"
  - "come on {other}, this is your night"
  - "hope {other} {any_verb} something tonight"
  - "still waiting for {other} on stage"
  - "the show is {adjective} this year"
  - "{other} or {other} for the {any_subject}?"
  - "watching the awards with my {relative} and some {food}"
  - "my {thing} is more {adjective} than this stage"
cheer: OMG Wow Yes Whoa Haha Aww Nooo Yay Ugh Okay
occasion_tag: ["#{tag}"]
giveaway:
  - "GIVEAWAY! Follow and retweet to win a signed {any_subject} poster before midnight #{tag} {link}"
  - "Win two free tickets for next year! Just share this and tag a friend #{tag} {link}"
  - "Watch the show free in HD, no signup needed, click here #{tag} {link}"
