//! An export has its headers, months and sports in the account's language. A `/` separates
//! spellings of one thing.

use super::key;
use crate::sport::sport_named;

pub(super) const COLUMNS: &str = "Activity ID, Activity Date, Activity Name, Activity Type, \
    Activity Description, Elapsed Time, Moving Time, Distance, Filename, Commute, Elevation Gain, \
    Calories, Average Heart Rate, Max Heart Rate, Average Watts, Weighted Average Power, \
    Perceived Exertion";
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const SPORTS: &str = "Ride, Run, Swim, Walk, Hike, WeightTraining, Workout, VirtualRide, \
    VirtualRun, TrailRun, MountainBikeRide, GravelRide, EBikeRide, Rowing, NordicSki, AlpineSki, \
    BackcountrySki, Elliptical, RockClimbing, Soccer";

pub(super) struct Language {
    /// In the order of [`COLUMNS`].
    pub(super) columns: &'static str,
    /// How each month's name begins.
    months: &'static str,
    /// In the order of [`SPORTS`].
    sports: &'static str,
}

pub(super) static LANGUAGES: [Language; 8] = [
    Language { columns: COLUMNS, months: "", sports: "" },
    Language {
        columns: "Aktivitäts-ID, Aktivitätsdatum, Name der Aktivität/Aktivitätsname, \
            Aktivitätsart/Aktivitätstyp, Aktivitätsbeschreibung, Verstrichene Zeit, Bewegungszeit, \
            Distanz, Dateiname, Pendeln, Höhenzunahme, Kalorien, Durchschnittliche Herzfrequenz, \
            Max. Herzfrequenz, Durchschnittliche Watt/Durchschnittliche Wattzahl, \
            Gewichtete durchschnittliche Leistung, Gefühlte Anstrengung",
        months: "jan/jän feb mär/mrz apr mai jun jul aug sep okt nov dez",
        sports: "Radfahrt/Radfahren, Lauf/Laufen, Schwimmen, Spaziergang/Gehen, Wanderung/Wandern, \
            Gewichtstraining/Krafttraining, Training, Virtuelle Radfahrt, Virtueller Lauf, \
            Traillauf, Mountainbikefahrt, Schotterfahrt/Gravel-Fahrt, E-Bike-Fahrt/E-Bike-Radfahrt, \
            Rudern, Ski nordisch/Skilanglauf/Langlauf, Ski alpin, Skitour/Tourenski, Crosstrainer, \
            Klettern/Felsklettern, Fußball",
    },
    Language {
        columns: "ID de l'activité, Date de l'activité, Nom de l'activité, Type d'activité, \
            Description de l'activité, Temps écoulé, Durée de déplacement/Temps de déplacement, \
            Distance, Nom du fichier, Déplacement-transport, Dénivelé positif, Calories, \
            Fréquence cardiaque moyenne, Fréquence cardiaque max., Puissance moyenne, \
            Puissance moyenne pondérée, Effort ressenti",
        months: "jan fév mar avr mai juin juil aoû sep oct nov déc",
        sports: "Vélo/Sortie à vélo/Sortie vélo, Course à pied/Course, Natation, Marche, Randonnée, \
            Entraînement aux poids/Musculation, Entraînement, Vélo virtuel, \
            Course virtuelle/Course à pied virtuelle, Trail, VTT/Sortie en VTT, Vélo gravel, \
            Vélo électrique, Aviron, Ski nordique/Ski de fond, Ski alpin, Ski de randonnée, \
            Elliptique/Vélo elliptique, Escalade, Football",
    },
    Language {
        columns: "ID de actividad/ID de la actividad, Fecha de la actividad, Nombre de la actividad, \
            Tipo de actividad, Descripción de la actividad, Tiempo transcurrido, \
            Tiempo en movimiento, Distancia, Nombre del archivo/Nombre de archivo, \
            Desplazamiento/Traslado, Desnivel positivo, Calorías, \
            Ritmo cardiaco promedio/Ritmo cardíaco promedio/Frecuencia cardiaca media/Frecuencia cardíaca media, \
            Ritmo cardiaco máximo/Ritmo cardíaco máximo/Frecuencia cardiaca máxima/Frecuencia cardíaca máxima, \
            Vatios promedio/Media de vatios, Potencia promedio ponderada/Potencia media ponderada, \
            Esfuerzo percibido",
        months: "ene feb mar abr may jun jul ago sep/set oct nov dic",
        sports: "Bicicleta/Ciclismo/Vuelta ciclista, Carrera/Correr, Natación, Caminata/Caminar/Paseo, \
            Senderismo/Excursión, Entrenamiento con pesas/Pesas, Entrenamiento, \
            Bicicleta virtual/Vuelta ciclista virtual, Carrera virtual, Carrera de montaña, \
            Bicicleta de montaña, Bicicleta de gravel, Bicicleta eléctrica, Remo, \
            Esquí nórdico/Esquí de fondo, Esquí alpino, Esquí de travesía/Esquí de montaña, \
            Elíptica, Escalada, Fútbol",
    },
    Language {
        columns: "ID attività, Data dell'attività, Nome attività, Tipo attività/Tipo di attività, \
            Descrizione dell'attività, Tempo trascorso, Tempo in movimento, Distanza, Nome del file, \
            Tragitto pendolare, Dislivello positivo, Calorie, Frequenza cardiaca media, \
            Frequenza cardiaca massima, Watt medi, Potenza media ponderata, Sforzo percepito",
        months: "gen feb mar apr mag giu lug ago set ott nov dic",
        sports: "Ciclismo/Giro/Pedalata, Corsa, Nuoto/Nuotata, Camminata, Escursione/Escursionismo, \
            Allenamento con i pesi/Pesi, Allenamento, Ciclismo virtuale/Pedalata virtuale/Giro virtuale, \
            Corsa virtuale, Corsa su sterrato, Mountain bike, Giro gravel, \
            E-bike/Pedalata con bici elettrica, Canottaggio, Sci di fondo/Sci nordico, Sci alpino, \
            Scialpinismo, Ellittica, Arrampicata, Calcio",
    },
    Language {
        columns: "ID da atividade, Data da atividade, Nome da atividade, Tipo de atividade, \
            Descrição da atividade, Tempo decorrido, Tempo de movimentação/Tempo em movimento, \
            Distância, Nome do arquivo/Nome do ficheiro, Deslocamento/Deslocação, Ganho de elevação, \
            Calorias, Frequência cardíaca média, Frequência cardíaca máxima, Média de watts, \
            Potência média ponderada, Esforço percebido/Percepção de esforço",
        months: "jan fev mar abr mai jun jul ago set out nov dez",
        sports: "Pedalada/Ciclismo/Volta de bicicleta, Corrida, Natação, Caminhada, Trilha, \
            Treinamento com peso/Treino com pesos/Musculação, Treino/Treinamento, \
            Pedalada virtual/Volta de bicicleta virtual, Corrida virtual, Corrida em trilha, \
            Pedalada de mountain bike/BTT, Pedalada de gravel, Pedalada de bicicleta elétrica, Remo, \
            Esqui nórdico, Esqui alpino, Esqui fora de pista, Elíptico, Escalada, Futebol",
    },
    Language {
        columns: "Activiteits-ID, Datum van activiteit, Naam activiteit, Activiteitstype, \
            Beschrijving van activiteit, Verstreken tijd, Beweegtijd, Afstand, Bestandsnaam, \
            Woon-werkverkeer, Totale stijging, Calorieën, Gemiddelde hartslag, Max. hartslag, \
            Gemiddeld wattage, Gewogen gemiddeld vermogen, Ervaren inspanning",
        months: "jan feb mrt/maa apr mei jun jul aug sep okt nov dec",
        sports: "Fietsrit/Fietsen/Rit, Hardloopsessie/Hardlopen, Zwemmen/Zwemsessie, \
            Wandeling/Wandelen, Hiken, Krachttraining, Training, Virtuele fietsrit/Virtuele rit, \
            Virtuele hardloopsessie, Trailrun, Mountainbikerit, Gravelrit, E-bikerit, Roeien, \
            Langlaufen, Alpineskiën, Toerskiën, Crosstrainer, Klimmen/Rotsklimmen, Voetbal",
    },
    Language {
        columns: "アクティビティID, アクティビティ実行日, アクティビティ名, アクティビティタイプ, \
            アクティビティの説明, 経過時間, 移動時間, 距離, ファイル名, 通勤, 獲得標高, カロリー, \
            平均心拍数, 最大心拍数, 平均ワット, 加重平均パワー, 主観的運動強度",
        months: "",
        sports: "ライド/サイクリング, ランニング/ラン, 水泳/スイム, ウォーキング/ウォーク, ハイキング, \
            ウェイトトレーニング, ワークアウト, バーチャルライド, バーチャルラン, トレイルラン, \
            マウンテンバイクライド, グラベルライド, Eバイクライド, ローイング, ノルディックスキー, \
            アルペンスキー, バックカントリースキー, エリプティカル, ロッククライミング, サッカー",
    },
];

impl Language {
    pub(super) fn sport(&self, text: &str) -> Option<&'static str> {
        let word = key(text);
        let is_it = |names: &str| !word.is_empty() && names.split('/').any(|it| key(it) == word);
        let own = SPORTS.split(", ").zip(self.sports.split(", ")).find(|(_, names)| is_it(names));
        own.map(|(sport, _)| sport).or_else(|| sport_named(text))
    }

    pub(super) fn date_in_english(&self, date: &str) -> String {
        let lower = date.to_lowercase();
        for word in lower.split(|letter: char| !letter.is_alphabetic()).filter(|it| it.len() > 2) {
            let mut months = self.months.split_whitespace().zip(MONTHS.split(' '));
            let found = months.find(|(own, _)| own.split('/').any(|it| word.starts_with(it)));
            if let Some((_, english)) = found {
                return lower.replace(word, english);
            }
        }
        date.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_list_lines_up_with_the_english_one() {
        let count = |list: &str| list.split(", ").count();
        for Language { columns, months, sports } in &LANGUAGES[1..] {
            assert_eq!(
                [count(columns), count(sports)],
                [count(COLUMNS), count(SPORTS)],
                "{columns}"
            );
            assert!([0, 12].contains(&months.split_whitespace().count()), "{months}");
        }
    }
}
